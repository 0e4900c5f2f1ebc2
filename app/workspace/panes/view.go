package panes

import (
	"slices"

	"porthole/app/events"
	"porthole/app/store"
	"porthole/browserpane"
	"porthole/browserpane/history"
)

// The events for the window.
var (
	Changed = events.NewTopic[View]("browser.changed")
	// ShortcutPressed carries one of the window's shortcuts that was pressed while a page had the keyboard.
	ShortcutPressed = events.NewTopic[string]("browser.shortcut")
)

// View is all that the Browser tab shows around a page.
type View struct {
	browserpane.State
	ThreadID string `json:"threadId"`
	// Revision rises with each change, so that a reader can tell the later of two copies.
	Revision int  `json:"revision"`
	Picking  bool `json:"picking"`
	// PickingAreas is set if an area can be dragged out too.
	PickingAreas bool `json:"pickingAreas"`
	// RefusedHost is the last one that an agent or a replay was kept out of.
	RefusedHost string `json:"refusedHost"`
	// AwaitingServer is set for a page that will load by itself once its server answers.
	AwaitingServer bool `json:"awaitingServer"`
	ConsoleErrors  int  `json:"consoleErrors"`
	NetworkErrors  int  `json:"networkErrors"`
	// Lens is the one that was last kept.
	Lens        store.Lens `json:"lens"`
	ColorScheme string     `json:"colorScheme"`
	// Downloads has the latest first.
	Downloads []Download `json:"downloads"`
}

// A Download has a path, or else a problem.
type Download struct {
	Seq     int    `json:"seq"`
	Path    string `json:"path"`
	Problem string `json:"problem"`
}

const mostDownloads = 10

func (p *Pane) noteDownload(event history.Event) {
	if state := p.State(); state.Profile == browserpane.PrivateProfile && state.Driver != "" {
		return // a replay's
	}
	download := Download{Seq: event.Seq, Path: event.Path}
	if event.Path == "" {
		download.Problem = event.Text
	}
	p.update(func() {
		p.downloads = append([]Download{download}, p.downloads[:min(len(p.downloads), mostDownloads-1)]...)
	})
}

// View describes the pane now.
func (p *Pane) View() View { return p.view(func() {}) }

func (p *Pane) view(change func()) View {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	p.revision++
	return View{
		State: p.State(), ThreadID: p.threadID, Revision: p.revision, Picking: p.picking, PickingAreas: p.pickingAreas, RefusedHost: p.refusedHost,
		AwaitingServer: p.awaiting, ConsoleErrors: p.counts[Console], NetworkErrors: p.counts[Network],
		Lens: p.settings.Lens, ColorScheme: p.ColorScheme(), Downloads: p.downloads,
	}
}

// update applies a change under the pane's lock, and tells the window.
func (p *Pane) update(change func()) { Changed.Publish(p.window.bus, p.view(change)) }

// ForgetRefusals takes down the offer to allow a host, in every thread that makes it.
func (m *Window) ForgetRefusals(hosts ...string) {
	for _, p := range m.all() {
		p.update(func() {
			if slices.Contains(hosts, p.refusedHost) {
				p.refusedHost = ""
			}
		})
	}
}
