package desktop

import (
	"context"

	"porthole/app/workspace"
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

// List returns the journeys and logins.
func (j *JourneysAPI) List(t *workspace.Thread) workspace.List { return t.List() }

// State returns the recording, replay or mending that is going on.
func (j *JourneysAPI) State(t *workspace.Thread) workbench.State { return t.Journeys.State() }

// Draft returns the steps recorded in the thread.
func (j *JourneysAPI) Draft(t *workspace.Thread) workspace.DraftView { return t.Draft() }

// Watch replays a journey in the thread's browser.
func (j *JourneysAPI) Watch(t *workspace.Thread, file string, params map[string]string, login string) error {
	return t.Watch(file, params, login)
}

// RunAll replays every journey in the background.
func (j *JourneysAPI) RunAll(t *workspace.Thread) { t.RunAll() }

// Interrupt stops the replay.
func (j *JourneysAPI) Interrupt(t *workspace.Thread) { t.Journeys.Interrupt() }

// Waive lets the replay pass a gate without pausing.
func (j *JourneysAPI) Waive(t *workspace.Thread, at string, waived bool) {
	t.Journeys.Waive(at, waived)
}

// Approve lets automatic replays pass a journey's gates.
func (j *JourneysAPI) Approve(t *workspace.Thread, digest string, approved bool) error {
	return t.Approve(digest, approved)
}

// Delete removes a journey or a login.
func (j *JourneysAPI) Delete(ctx context.Context, t *workspace.Thread, file, revision string) error {
	return t.DeleteJourney(ctx, file, revision)
}

// SetDisabled leaves a journey out of every replay that does not name it, or undoes that.
func (j *JourneysAPI) SetDisabled(t *workspace.Thread, file, revision string, disabled bool) error {
	return t.Journeys.Library().SetDisabled(file, revision, disabled)
}

// SendFailure asks the agent to fix what failed on a journey's card or a turn's.
func (j *JourneysAPI) SendFailure(t *workspace.Thread, entryID int64) error {
	return t.SendFailure(entryID)
}

// Forms lists each action with the fields that it takes.
func (j *JourneysAPI) Forms() []journeys.Form { return journeys.Forms() }

// SetSecret stores one of the project's secrets.
func (j *JourneysAPI) SetSecret(ctx context.Context, t *workspace.Thread, name, value string) error {
	return t.Journeys.Secrets().Set(ctx, name, value)
}

// SaveSignIn saves the browser's signed-in state as a login.
func (j *JourneysAPI) SaveSignIn(t *workspace.Thread, name, proof string) ([]string, error) {
	return t.SaveSignIn(name, proof)
}

// SignIn uses a login in the thread's browser.
func (j *JourneysAPI) SignIn(t *workspace.Thread, name string) error {
	return t.SignIn(name)
}

// Record starts or stops recording the person.
func (r *RecordingAPI) Record(t *workspace.Thread, on bool) error {
	return t.Record(on)
}

// Clear starts a new draft.
func (r *RecordingAPI) Clear(t *workspace.Thread) { t.Journeys.Clear() }

// Point returns the checks that hold for the element that the person points at.
func (r *RecordingAPI) Point(ctx context.Context, t *workspace.Thread) ([]workbench.Suggestion, error) {
	return t.Point(ctx)
}

// Insert adds a step, at the end if n is 0.
func (r *RecordingAPI) Insert(t *workspace.Thread, n int, json string) error {
	step, err := journeys.ParseStep([]byte(json))
	if err != nil {
		return err
	}
	return t.Insert(n, step)
}

// Replace changes a step.
func (r *RecordingAPI) Replace(t *workspace.Thread, n int, json string) error {
	step, err := journeys.ParseStep([]byte(json))
	if err != nil {
		return err
	}
	return t.Journeys.Edit(func(d *draft.Draft) error { return d.Replace(n, step) })
}

// Move gives a step another place.
func (r *RecordingAPI) Move(t *workspace.Thread, n, to int) error {
	return t.Journeys.Edit(func(d *draft.Draft) error { return d.Move(n, to) })
}

// Drop removes a range of steps.
func (r *RecordingAPI) Drop(t *workspace.Thread, from, to int) error {
	return t.Journeys.Edit(func(d *draft.Draft) error { return d.Drop(from, to) })
}

// Parameterize turns a step's value into a parameter.
func (r *RecordingAPI) Parameterize(t *workspace.Thread, n int, name string) error {
	return t.Journeys.Edit(func(d *draft.Draft) error { return d.Parameterize(n, name) })
}

// SkipEmptyInputs marks all inputs skipIfEmpty.
func (r *RecordingAPI) SkipEmptyInputs(t *workspace.Thread) error {
	return t.Journeys.Edit(func(d *draft.Draft) error { d.SkipEmptyInputs(); return nil })
}

// Copy appends a range of another journey's steps.
func (r *RecordingAPI) Copy(t *workspace.Thread, file string, from, to int) error {
	return t.Journeys.Copy(file, from, to, 0)
}

// Load makes a journey the draft.
func (r *RecordingAPI) Load(t *workspace.Thread, file string) error {
	return t.Journeys.Load(file)
}

// Save saves the draft and replays it.
func (r *RecordingAPI) Save(t *workspace.Thread, form workspace.SaveForm) (workspace.SaveReport, error) {
	return t.Save(form)
}

// StartSignedIn gives a journey that was just saved a login, or with "" the thread's own sign-in, and replays it.
func (r *RecordingAPI) StartSignedIn(t *workspace.Thread, file, revision, login string) (workspace.SaveReport, error) {
	return t.StartSignedIn(file, revision, login)
}

// Start opens a journey, and runs it up to a step.
func (m *MendingAPI) Start(t *workspace.Thread, file string, until int) error {
	return t.Mend(file, until)
}

// Advance runs up to a step: one step for 0, and all for -1.
func (m *MendingAPI) Advance(t *workspace.Thread, until int) error {
	return t.Advance(until)
}

// Jump makes a step the next.
func (m *MendingAPI) Jump(t *workspace.Thread, n int) error {
	return t.Journeys.Jump(n)
}

// Patch changes a step for this run.
func (m *MendingAPI) Patch(t *workspace.Thread, n int, json string) error {
	step, err := journeys.ParseStep([]byte(json))
	if err != nil {
		return err
	}
	return t.Journeys.Patch(n, step)
}

// Keep writes the patches to the file.
func (m *MendingAPI) Keep(t *workspace.Thread) error {
	return t.Journeys.KeepPatches()
}

// Drop forgets the patches.
func (m *MendingAPI) Drop(t *workspace.Thread) error {
	return t.Journeys.DropPatches()
}

// End brings back the thread's own pages.
func (m *MendingAPI) End(t *workspace.Thread) { t.Journeys.EndMending() }
