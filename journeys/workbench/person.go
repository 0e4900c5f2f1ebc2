package workbench

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/journeys"
	"porthole/journeys/draft"
)

// personRecording is the recording of the person's own steps. The workbench's mutex guards its fields.
type personRecording struct {
	// switching orders the starts and stops, which wait for the page.
	switching sync.Mutex

	pane     *browserpane.Pane
	recorder *browserpane.Recorder
	// on is set while their steps go into the draft, and remembered while they go into the trail.
	on, remembered bool
	// suspended counts the steps and replays under way, whose input the page cannot tell from the person's.
	suspended int
	// open is set while the last item is the person's and requests may still follow from it. seq is its history position.
	open bool
	seq  int
}

// StartRecording puts what the person does in a pane into the draft.
func (w *Workbench) StartRecording(pane *browserpane.Pane) {
	w.switchRecording(func(p *personRecording) {
		w.listenTo(pane)
		p.on = true
	})
}

// listenTo is called with the lock held.
func (w *Workbench) listenTo(pane *browserpane.Pane) {
	if p := &w.person; p.pane != pane {
		p.pane, p.recorder = pane, pane.NewRecorder(func(did browserpane.Observed) { w.observe(pane.Guard(), w.withPaths(pane, did)) })
	}
}

// listener is the recorder that should be on, or nil.
func (p *personRecording) listener() *browserpane.Recorder {
	if (p.on || p.remembered) && p.suspended == 0 {
		return p.recorder
	}
	return nil
}

// StopRecording returns once the person's last step is in the draft.
func (w *Workbench) StopRecording() { w.switchRecording(func(p *personRecording) { p.on = false }) }

func (w *Workbench) suspendRecording() (resume func()) {
	w.switchRecording(func(p *personRecording) { p.suspended++ })
	return func() { w.switchRecording(func(p *personRecording) { p.suspended-- }) }
}

func (w *Workbench) switchRecording(edit func(*personRecording)) {
	p := &w.person
	p.switching.Lock()
	defer p.switching.Unlock()
	w.mu.Lock()
	wasOn, wasRemembered, listened := p.on, p.remembered, p.listener()
	edit(p)
	on, remembered, listens := p.on, p.remembered, p.listener()
	// Stopping a recorder hands over the steps that it still holds, which belong where the earlier ones went.
	p.on, p.remembered = wasOn, wasRemembered
	w.mu.Unlock()
	if listened != nil && (listens != listened || on != wasOn) {
		listened.Set(false)
		w.FinishPersonStep()
	}
	w.mu.Lock()
	p.on, p.remembered = on, remembered
	w.mu.Unlock()
	if listens != nil && (listens != listened || on != wasOn) {
		listens.Set(true)
	}
	if on != wasOn {
		w.update(func() {})
	}
}

func (w *Workbench) observe(guard *browserpane.Guard, did browserpane.Observed) {
	if did.Action == browserpane.ObservedEffect {
		w.editOpenItem(func(item *draft.Item) { item.Idle = false })
		return
	}
	w.finishPersonStepUpTo(did.Seq)
	item := draft.Item{ByPerson: true, Page: did.Page, Idle: did.Plain, Wording: did.Message, Step: journeys.Step{
		Action: journeys.Action(did.Action), URL: did.URL, Value: did.Value, Values: did.Values, Keys: did.Keys, X: did.X, Y: did.Y,
		Button: did.Button, Clicks: did.Clicks, Modifiers: did.Modifiers, Accept: did.Accept,
	}}
	var subject browserpane.Description
	if did.Subject != nil {
		subject = withoutSecretTargets(guard, *did.Subject)
		item.Wording = subject.Wording
		item.Submits = subject.Submits && (item.Step.Action == journeys.Click && !did.Plain || did.Keys == "Enter")
	}
	if len(subject.Targets) > 0 {
		item.Step.Target, item.Warning = subject.Targets[0].Target, subject.Targets[0].Warning
	}
	if did.To != nil && len(did.To.Targets) > 0 {
		item.Step.To = &journeys.Destination{Target: did.To.Targets[0].Target}
		if at := did.ToPoint; at != nil {
			item.Step.To.X, item.Step.To.Y = &at.X, &at.Y
		}
	}
	if item.Step.Action == journeys.Upload {
		item.Step.Files, item.Step.Values = did.Values, nil
		if slices.ContainsFunc(did.Values, w.lacksFile) {
			item.Warning = "put the file in the project, and give its path here"
		}
	}
	if item.Step.Validate() != nil {
		if w.State().Recording {
			w.noteMissed(did.Action + " " + browserpane.Quote(guard.RedactText(subject.Wording)))
		}
		return
	}
	item.Viewport = viewportFor(item.Step, guard)
	item = w.withoutSecrets(context.Background(), guard, item, subject)
	w.editByPerson(func(d *draft.Draft) {
		for range did.Replaces {
			if last := len(d.Items) - 1; last >= 0 && d.Items[last].ByPerson && d.Items[last].Step.Action == journeys.Click {
				d.Items = d.Items[:last]
			}
		}
		d.Record(item)
		w.person.open, w.person.seq = true, did.Seq
	})
}

// editByPerson edits the trail, and the draft too while the person is recording.
func (w *Workbench) editByPerson(edit func(*draft.Draft)) {
	w.mu.Lock()
	on, remembered := w.person.on && w.mending == nil, w.person.remembered
	w.mu.Unlock()
	if remembered {
		w.editTrail(edit)
	}
	if on {
		_ = w.Edit(func(d *draft.Draft) error { edit(d); return nil })
	}
}

func (w *Workbench) lacksFile(name string) bool {
	_, err := os.Stat(filepath.Join(w.library.Dir(), name))
	return err != nil
}

func (w *Workbench) editOpenItem(edit func(*draft.Item)) {
	w.editByPerson(func(d *draft.Draft) {
		if last := len(d.Items) - 1; w.person.open && last >= 0 && d.Items[last].ByPerson && !d.Items[last].Reviewed {
			edit(&d.Items[last])
		}
	})
}

// FinishPersonStep notes what has come of the person's last step.
func (w *Workbench) FinishPersonStep() { w.finishPersonStepUpTo(math.MaxInt) }

// finishPersonStepUpTo marks the person's last step with the requests and downloads that followed it, up to seq.
func (w *Workbench) finishPersonStepUpTo(seq int) {
	w.mu.Lock()
	open, pane, since := w.person.open, w.person.pane, w.person.seq
	w.mu.Unlock()
	if !open {
		return
	}
	requests := slices.DeleteFunc(pane.Guard().Requests(since), func(r history.Request) bool { return r.Seq > seq })
	downloaded := slices.ContainsFunc(pane.Guard().Events(since), func(e history.Event) bool { return e.Seq <= seq && e.Path != "" })
	w.editOpenItem(func(item *draft.Item) {
		noteRequests(item, requests)
		download := journeys.Step{Action: journeys.Download, Target: item.Step.Target}
		if downloaded && item.Step.Action == journeys.Click && item.Step.X == nil {
			item.Step, item.Idle = download, false
		}
	})
	w.mu.Lock()
	w.person.open = false
	remembered := w.person.remembered
	w.mu.Unlock()
	if remembered {
		w.editTrail(func(*draft.Draft) {}) // the step was held back until now
	}
}
