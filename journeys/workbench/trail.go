package workbench

import (
	"context"

	"porthole/browserpane"
	"porthole/journeys/draft"
	"porthole/journeys/replay"
	"porthole/journeys/secrets"
)

// The trail is all that was done in the workbench's browser, whatever has become of the draft.

// trailLength bounds it. The oldest steps go first.
const trailLength = 200

func (w *Workbench) editTrail(edit func(*draft.Draft)) {
	if w.config.Remember == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.trail.WholeAddresses = true
	edit(&w.trail)
	w.trail.Items = w.trail.Items[max(0, len(w.trail.Items)-trailLength):]
	done := w.trail.Clone()
	// Until its requests are known, a step that pays would look like one that is safe to repeat.
	if last := len(done.Items) - 1; w.person.open && last >= 0 && done.Items[last].ByPerson {
		done.Items = done.Items[:last]
	}
	w.config.Remember(done)
}

// RestartTrail empties the trail. Nothing is remembered while meanwhile runs.
func (w *Workbench) RestartTrail(meanwhile func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.trail = draft.Draft{}
	meanwhile()
}

// Unrecorded does steps that are not the person's, though the page cannot tell.
func (w *Workbench) Unrecorded(steps func() error) error {
	defer w.suspendRecording()()
	return steps()
}

// RememberPerson adds what the person does in a pane to the trail, or stops that. The pane may be nil.
func (w *Workbench) RememberPerson(pane *browserpane.Pane, on bool) {
	w.switchRecording(func(p *personRecording) {
		if p.remembered = on && pane != nil; p.remembered {
			w.listenTo(pane)
		}
	})
}

// KnownSecrets are the project's, and the passwords that were typed here and never saved.
func (w *Workbench) KnownSecrets() replay.Secrets { return knownSecrets{w.config.Secrets, w} }

type knownSecrets struct {
	*secrets.Store
	bench *Workbench
}

func (k knownSecrets) Get(ctx context.Context, name string) (string, error) {
	k.bench.mu.Lock()
	typed := k.bench.typed[name]
	k.bench.mu.Unlock()
	if typed != "" {
		return typed, nil
	}
	return k.Store.Get(ctx, name)
}
