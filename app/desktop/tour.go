package desktop

import "porthole/app/workspace"

// TourAPI leads a newcomer through the example shop.
type TourAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &TourAPI{s} }) }

// Step is where a thread's tour stands, or "" if it has none.
func (t *TourAPI) Step(w *workspace.Thread) string { return w.TourStep() }

// SetStep moves it on, or with "" ends it.
func (t *TourAPI) SetStep(w *workspace.Thread, step string) error { return w.SetTourStep(step) }

// Break makes the tour's faulty edit.
func (t *TourAPI) Break(w *workspace.Thread) error { return w.BreakExample() }
