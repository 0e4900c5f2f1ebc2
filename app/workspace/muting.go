package workspace

import "slices"

// MutedErrors lists the labels of the errors that the project's threads do not offer.
func (t *Thread) MutedErrors() []string {
	if t.muted.Load() == nil {
		t.readMuted()
	}
	return *t.muted.Load()
}

func (t *Thread) readMuted() {
	labels, err := t.shared.options.Store.MutedErrors(t.ProjectID)
	logFailure("read the muted errors", err)
	t.muted.Store(&labels)
}

func (t *Thread) isMuted(label string) bool { return slices.Contains(t.MutedErrors(), label) }

// MuteError keeps the errors with a label off the chip of each of the project's threads, or undoes that. Agents,
// journeys and verify still see them.
func (t *Thread) MuteError(label string, muted bool) error {
	if err := t.shared.options.Store.MuteError(t.ProjectID, label, muted); err != nil {
		return err
	}
	isIt := func(other string) bool { return other == label }
	for _, each := range t.shared.options.Open() {
		if each.ProjectID == t.ProjectID {
			each.readMuted()
			each.pageErrors.DismissIf(isIt)
			each.ServerErrors.DismissIf(isIt)
			each.errorsChanged()
		}
	}
	return nil
}
