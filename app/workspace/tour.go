package workspace

import (
	"errors"

	"porthole/app/events"
	"porthole/app/project/example"
	"porthole/app/store"
	"porthole/app/threads"
)

// TourChanged carries the thread whose tour has moved on.
var TourChanged = events.NewTopic[string]("tour.changed")

const tourPreference = "tour/"

// TourStep is how far the person has come in the example shop's tour, or "" where there is none.
func (t *Thread) TourStep() string {
	step, _ := t.shared.options.Store.Preference(tourPreference + t.ID)
	return step
}

// SetTourStep moves the tour on, or with "" ends it.
func (t *Thread) SetTourStep(step string) error {
	defer TourChanged.Publish(t.shared.options.Bus, t.ID)
	return t.shared.options.Store.SetPreference(tourPreference+t.ID, step)
}

// BreakExample makes the tour's faulty edit as a turn, which is tested and can be undone like an agent's.
// It returns once the tests have run.
func (t *Thread) BreakExample() error {
	if t.TourStep() == "" {
		return errors.New("This thread has no tour.")
	}
	if err := t.shared.takeFolder(t.ctx, t.Dir); err != nil {
		return err
	}
	if !t.changes().touring.CompareAndSwap(false, true) {
		return nil
	}
	defer t.changes().touring.Store(false)
	message := threads.Message{ID: store.NewID(), Text: example.BreakRequest}
	if _, err := threads.MessageCard.Post(t.threads, t.ID, message); err != nil {
		return err
	}
	turn := t.threads.BeginTurn(t.ctx, t.ID, message)
	err := example.Break(t.Dir)
	t.threads.EndTurn(t.ctx, turn, threads.Completed)
	return err
}
