package desktop

import (
	"context"

	"porthole/app/workbenches"
	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/workbench"
)

// JourneysAPI is the list of journeys and logins, and their replays.
type JourneysAPI struct{ *shell }

// RecordingAPI is a thread's draft journey. Steps count from 1, and travel as the JSON that a file holds.
type RecordingAPI struct{ *shell }

// MendingAPI takes a journey a step at a time.
type MendingAPI struct{ *shell }

func init() {
	expose(func(s *shell) any { return &JourneysAPI{s} })
	expose(func(s *shell) any { return &RecordingAPI{s} })
	expose(func(s *shell) any { return &MendingAPI{s} })
}

func (s *shell) atWorkbench(threadID string, do func(*workbench.Workbench) error) error {
	w, err := s.app.Workbenches.For(threadID)
	if err != nil {
		return err
	}
	return do(w)
}

// List returns the journeys and logins.
func (j *JourneysAPI) List(threadID string) (workbenches.List, error) {
	return j.app.Workbenches.List(threadID)
}

// State returns the recording, replay or mending that is going on.
func (j *JourneysAPI) State(threadID string) (state workbench.State, err error) {
	err = j.atWorkbench(threadID, func(w *workbench.Workbench) error { state = w.State(); return nil })
	return state, err
}

// Draft returns the steps recorded in the thread.
func (j *JourneysAPI) Draft(threadID string) (workbenches.DraftView, error) {
	return j.app.Workbenches.Draft(threadID)
}

// Watch replays a journey in the thread's browser.
func (j *JourneysAPI) Watch(threadID, file string, params map[string]string, login string) error {
	return j.app.Workbenches.Watch(threadID, file, params, login)
}

// RunAll replays every journey in the background.
func (j *JourneysAPI) RunAll(threadID string) error { return j.app.Workbenches.RunAll(threadID) }

// Interrupt stops the replay.
func (j *JourneysAPI) Interrupt(threadID string) error {
	return j.atWorkbench(threadID, func(w *workbench.Workbench) error { w.Interrupt(); return nil })
}

// Waive lets the replay pass a gate without pausing.
func (j *JourneysAPI) Waive(threadID, at string, waived bool) error {
	return j.atWorkbench(threadID, func(w *workbench.Workbench) error { w.Waive(at, waived); return nil })
}

// Approve lets automatic replays pass a journey's gates.
func (j *JourneysAPI) Approve(threadID, digest string, approved bool) error {
	return j.app.Workbenches.Approve(threadID, digest, approved)
}

// Delete removes a journey or a login.
func (j *JourneysAPI) Delete(ctx context.Context, threadID, file, revision string) error {
	return j.app.Workbenches.Delete(ctx, threadID, file, revision)
}

// SetSecret stores one of the project's secrets.
func (j *JourneysAPI) SetSecret(ctx context.Context, threadID, name, value string) error {
	return j.atWorkbench(threadID, func(w *workbench.Workbench) error { return w.Secrets().Set(ctx, name, value) })
}

// SaveSignIn saves the browser's signed-in state as a login.
func (j *JourneysAPI) SaveSignIn(threadID, name, proof string) ([]string, error) {
	return j.app.Workbenches.SaveSignIn(threadID, name, proof)
}

// SignIn uses a login in the thread's browser.
func (j *JourneysAPI) SignIn(threadID, name string) error {
	return j.app.Workbenches.SignIn(threadID, name)
}

func (r *RecordingAPI) edit(threadID string, edit func(*draft.Draft) error) error {
	return r.atWorkbench(threadID, func(w *workbench.Workbench) error { return w.Edit(edit) })
}

// Record starts or stops recording the person.
func (r *RecordingAPI) Record(threadID string, on bool) error {
	return r.app.Workbenches.Record(threadID, on)
}

// Point returns the checks that hold for the element that the person points at.
func (r *RecordingAPI) Point(ctx context.Context, threadID string) ([]workbench.Suggestion, error) {
	return r.app.Workbenches.Point(ctx, threadID)
}

// Insert adds a step, at the end if n is 0.
func (r *RecordingAPI) Insert(threadID string, n int, json string) error {
	step, err := journeys.ParseStep([]byte(json))
	if err != nil {
		return err
	}
	return r.app.Workbenches.Insert(threadID, n, step)
}

// Replace changes a step.
func (r *RecordingAPI) Replace(threadID string, n int, json string) error {
	step, err := journeys.ParseStep([]byte(json))
	if err != nil {
		return err
	}
	return r.edit(threadID, func(d *draft.Draft) error { return d.Replace(n, step) })
}

// Move gives a step another place.
func (r *RecordingAPI) Move(threadID string, n, to int) error {
	return r.edit(threadID, func(d *draft.Draft) error { return d.Move(n, to) })
}

// Drop removes a range of steps.
func (r *RecordingAPI) Drop(threadID string, from, to int) error {
	return r.edit(threadID, func(d *draft.Draft) error { return d.Drop(from, to) })
}

// Parameterize turns a step's value into a parameter.
func (r *RecordingAPI) Parameterize(threadID string, n int, name string) error {
	return r.edit(threadID, func(d *draft.Draft) error { return d.Parameterize(n, name) })
}

// SkipEmptyInputs marks all inputs skipIfEmpty.
func (r *RecordingAPI) SkipEmptyInputs(threadID string) error {
	return r.edit(threadID, func(d *draft.Draft) error { d.SkipEmptyInputs(); return nil })
}

// Copy appends a range of another journey's steps.
func (r *RecordingAPI) Copy(threadID, file string, from, to int) error {
	return r.atWorkbench(threadID, func(w *workbench.Workbench) error { return w.Copy(file, from, to, 0) })
}

// Load makes a journey the draft.
func (r *RecordingAPI) Load(threadID, file string) error {
	return r.atWorkbench(threadID, func(w *workbench.Workbench) error { return w.Load(file) })
}

// Save saves the draft and replays it.
func (r *RecordingAPI) Save(threadID string, form workbenches.SaveForm) (workbenches.SaveReport, error) {
	return r.app.Workbenches.Save(threadID, form)
}

// Start opens a journey, and runs it up to a step.
func (m *MendingAPI) Start(threadID, file string, until int) error {
	return m.app.Workbenches.Mend(threadID, file, until)
}

// Advance runs up to a step: one step for 0, and all for -1.
func (m *MendingAPI) Advance(threadID string, until int) error {
	return m.app.Workbenches.Advance(threadID, until)
}

// Jump makes a step the next.
func (m *MendingAPI) Jump(threadID string, n int) error {
	return m.atWorkbench(threadID, func(w *workbench.Workbench) error { return w.Jump(n) })
}

// Patch changes a step for this run.
func (m *MendingAPI) Patch(threadID string, n int, json string) error {
	step, err := journeys.ParseStep([]byte(json))
	if err != nil {
		return err
	}
	return m.atWorkbench(threadID, func(w *workbench.Workbench) error { return w.Patch(n, step) })
}

// Keep writes the patches to the file.
func (m *MendingAPI) Keep(threadID string) error {
	return m.atWorkbench(threadID, (*workbench.Workbench).KeepPatches)
}

// Drop forgets the patches.
func (m *MendingAPI) Drop(threadID string) error {
	return m.atWorkbench(threadID, (*workbench.Workbench).DropPatches)
}

// End brings back the thread's own pages.
func (m *MendingAPI) End(threadID string) error {
	return m.atWorkbench(threadID, func(w *workbench.Workbench) error { w.EndMending(); return nil })
}
