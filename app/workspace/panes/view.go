package panes

import (
	"slices"

	"porthole/app/events"
	"porthole/browserpane"
)

// The events for the window.
var (
	Changed = events.NewTopic[View]("browser.changed")
	// Downloaded carries the path of a file that the person has downloaded.
	Downloaded = events.NewTopic[string]("browser.downloaded")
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
	// RefusedHost is the last one that an agent or a replay was kept out of.
	RefusedHost string `json:"refusedHost"`
	// AwaitingServer is set for a page that will load by itself once its server answers.
	AwaitingServer bool `json:"awaitingServer"`
	ConsoleErrors  int  `json:"consoleErrors"`
	NetworkErrors  int  `json:"networkErrors"`
}

// View describes the pane now.
func (p *Pane) View() View { return p.view(func() {}) }

func (p *Pane) view(change func()) View {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	p.revision++
	return View{
		State: p.State(), ThreadID: p.threadID, Revision: p.revision, Picking: p.picking, RefusedHost: p.refusedHost,
		AwaitingServer: p.awaiting, ConsoleErrors: p.counts[Console], NetworkErrors: p.counts[Network],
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
