package workbench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/library"
	"porthole/journeys/replay"
)

// ErrNotMending is returned when no journey is open for mending.
var ErrNotMending = errors.New("no journey is being mended")

// mending is a replay that is debugged step by step in the thread's own browser.
type mending struct {
	saved *library.Plan
	// plan is saved with the patches applied.
	plan *library.Plan
	run  *replay.Run
	// hooks belong to the current caller of Advance.
	hooks        replay.Hooks
	restorePages func()

	next    int
	results map[int]replay.StepResult
	outputs map[string]string
	failure *replay.Failure
}

// Mending is the state of a journey that is being mended.
type Mending struct {
	Name string `json:"name"`
	File string `json:"file"`
	// Next is the step that runs next. It is past the last one at the end.
	Next    int               `json:"next"`
	Steps   []MendingStep     `json:"steps"`
	Gates   []library.Gate    `json:"gates"`
	Outputs map[string]string `json:"outputs,omitempty"`
	Failure *replay.Failure   `json:"failure,omitempty"`
}

// A MendingStep is a top-level step. Status is "" until it has run.
type MendingStep struct {
	Text    string        `json:"text"`
	JSON    string        `json:"json"`
	Status  replay.Status `json:"status,omitempty"`
	Detail  string        `json:"detail,omitempty"`
	Patched bool          `json:"patched"`
}

func (m *mending) view() *Mending {
	view := &Mending{Name: m.plan.Name, File: m.plan.File, Next: m.next, Gates: m.plan.Gates, Outputs: maps.Clone(m.outputs), Failure: m.failure}
	for i, step := range m.plan.Journey.Steps {
		result := m.results[i+1]
		view.Steps = append(view.Steps, MendingStep{
			Text: step.String(), JSON: step.JSON(), Status: result.Status, Detail: result.Detail,
			Patched: step.JSON() != m.saved.Journey.Steps[i].JSON(),
		})
	}
	return view
}

func (m *mending) has(n int) error {
	if count := len(m.plan.Journey.Steps); n < 1 || n > count {
		return fmt.Errorf("%q has %d steps, so there is no step %d", m.plan.Name, count, n)
	}
	return nil
}

// relay returns hooks that forward to m.hooks.
func (m *mending) relay() replay.Hooks {
	return replay.Hooks{
		Gate: func(ctx context.Context, gate library.Gate) error { return m.hooks.Gate(ctx, gate) },
		BeforeStep: func(ctx context.Context, at journeys.Position, step string) error {
			return m.hooks.BeforeStep(ctx, at, step)
		},
		Code: func(ctx context.Context, name string) (string, error) {
			if m.hooks.Code == nil {
				return "", fmt.Errorf("there is nobody to ask for the code %s", name)
			}
			return m.hooks.Code(ctx, name)
		},
	}
}

// Mend opens a journey before its first step. The thread's own pages are set aside until EndMending.
// Starting the same journey again keeps its patches.
func (w *Workbench) Mend(ctx context.Context, page *browserpane.Page, entry library.Entry, params map[string]string) error {
	plan, err := w.library.Plan(entry)
	if err != nil {
		return err
	}
	m := &mending{saved: plan, plan: plan, next: 1, results: map[int]replay.StepResult{}, restorePages: func() {}}
	options := w.options(ctx, plan, page.State(), m.relay())
	options.Params = params
	if m.run, err = replay.New(plan, options); err != nil {
		return err
	}
	err = w.editMending(func(old *mending) error {
		if old.saved.File == plan.File && old.saved.Revision == plan.Revision {
			m.plan = old.plan
		} else if old.plan.Digest != old.saved.Digest {
			return fmt.Errorf("%q has patches; keep or drop them first", old.plan.Name)
		}
		return nil
	})
	if err != nil && !errors.Is(err, ErrNotMending) {
		return err
	}
	w.EndMending()
	if plan.Journey.Start != journeys.StartShared {
		m.restorePages = page.SetAside()
		if err := m.run.Size(ctx, page); err != nil {
			m.restorePages()
			return err
		}
	}
	w.update(func() { w.mending = m })
	return nil
}

// EndMending drops any patches, and brings back the thread's own pages.
func (w *Workbench) EndMending() {
	var ended *mending
	var active *activeReplay
	w.update(func() { ended, active, w.mending = w.mending, w.active, nil })
	if ended == nil {
		return
	}
	// Stop first, or a running step could act on the thread's restored pages.
	if active != nil {
		active.stop(ErrStopped)
		<-active.ended
	}
	ended.restorePages()
}

func (w *Workbench) editMending(edit func(*mending) error) error {
	return w.change(func() error {
		switch {
		case w.mending == nil:
			return ErrNotMending
		case w.active != nil:
			return errors.New("steps are running; interrupt them first")
		}
		return edit(w.mending)
	})
}

// Advance runs steps until step until is next: one step if until is 0, and all that remain if it is negative.
// It returns the Stop of a step that did not pass, which then stays next.
func (w *Workbench) Advance(ctx context.Context, page *browserpane.Page, until int, hooks replay.Hooks) (*replay.Stop, error) {
	var m *mending
	var plan *library.Plan
	var from int
	err := w.editMending(func(current *mending) error {
		m, plan, from = current, current.plan, current.next
		switch end := len(plan.Journey.Steps) + 1; {
		case from == end:
			return errors.New("the journey is at its end; jump to a step, or start it again")
		case until == 0:
			until = from + 1
		case until < 0 || until == end:
			until = end
		case until < from:
			return fmt.Errorf("step %d is behind; jump to it, or start the journey again", until)
		default:
			return m.has(until)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	ctx, hooks, end, err := w.begin(ctx, plan, hooks)
	if err != nil {
		return nil, err
	}
	defer end()
	m.hooks = hooks
	m.run.Replan(plan)
	m.run.Attach(page)
	for n := from; n < until; n++ {
		stop := m.run.Do(ctx, n, plan.Journey.Steps[n-1].Before(plan.Journey.Steps[n:]...))
		if stop == nil && n == len(plan.Journey.Steps) {
			stop = m.run.Finish(ctx)
		}
		w.update(func() {
			m.results[n], m.outputs, m.next, m.failure = m.run.Last(), m.run.Outputs(), n+1, nil
			if stop != nil {
				m.next, m.failure = n, &stop.Failure
			}
			if stop != nil && stop.Interrupted {
				delete(m.results, n)
			}
		})
		if stop != nil {
			return stop, nil
		}
	}
	return nil, nil
}

// Jump makes step n the next, without running anything.
func (w *Workbench) Jump(n int) error {
	return w.editMending(func(m *mending) error {
		if err := m.has(n); err != nil {
			return err
		}
		m.next, m.failure = n, nil
		return nil
	})
}

// Patch puts another step in the place of step n, or of the next one if n is 0, and makes it the next.
// The file does not change until KeepPatches.
func (w *Workbench) Patch(n int, step journeys.Step) error {
	return w.editMending(func(m *mending) error {
		if n == 0 {
			n = m.next
		}
		if err := errors.Join(m.has(n), journeys.ValidateSteps([]journeys.Step{step})); err != nil {
			return err
		}
		entry, patched := m.plan.Entry, *m.plan.Journey
		patched.Steps = slices.Clone(patched.Steps)
		// A patch cannot remove a gate.
		step.Gate = step.Gate || journeys.Any(patched.Steps[n-1:n], func(s journeys.Step) bool { return s.Gate }) &&
			!journeys.Any(step.Steps, func(s journeys.Step) bool { return s.Gate })
		if err := step.ValidateForFile(); err != nil {
			return err
		}
		patched.Steps[n-1], entry.Journey = step, &patched
		plan, err := w.library.Plan(entry)
		if err != nil {
			return err
		}
		m.plan, m.next, m.failure = plan, n, nil
		delete(m.results, n)
		return nil
	})
}

// KeepPatches writes the patched journey to its file.
func (w *Workbench) KeepPatches() error {
	return w.editMending(func(m *mending) error {
		if m.plan.Digest == m.saved.Digest {
			return errors.New("nothing is patched")
		}
		entry, err := w.library.Patch(m.saved.Entry, m.plan.Journey.Steps)
		if err != nil {
			return err
		}
		kept := *m.plan
		kept.Entry, w.seen[entry.File] = entry, entry.Revision
		m.saved, m.plan = &kept, &kept
		return nil
	})
}

// DropPatches goes back to the steps in the file.
func (w *Workbench) DropPatches() error {
	return w.editMending(func(m *mending) error {
		for i, step := range m.view().Steps {
			if step.Patched {
				delete(m.results, i+1)
			}
		}
		m.plan, m.failure = m.saved, nil
		return nil
	})
}
