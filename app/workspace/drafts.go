package workspace

import (
	"context"
	"errors"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/workbench"
)

// DraftView is the thread's draft, as the window shows it.
type DraftView struct {
	Steps  []DraftStep       `json:"steps"`
	Params map[string]string `json:"params,omitempty"`
	// Editing is set when the draft is an existing journey or login.
	Editing *Editing `json:"editing,omitempty"`
	// Asserts is set once the draft has an expect, without which it cannot be saved.
	Asserts bool `json:"asserts"`
	// Handmade is set if someone has recorded, written or edited a step, rather than an agent having tried it.
	Handmade bool `json:"handmade"`
}

// Editing names the file that a draft was loaded from.
type Editing struct {
	File        string `json:"file"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

// A DraftStep is one line of the draft.
type DraftStep struct {
	Text     string  `json:"text"`
	Value    string  `json:"value,omitempty"`
	JSON     string  `json:"json"`
	Check    bool    `json:"check"`
	Gate     bool    `json:"gate"`
	ByPerson bool    `json:"byPerson"`
	Idle     bool    `json:"idle"`
	Took     *string `json:"took,omitempty"`
	Warning  string  `json:"warning,omitempty"`
}

// Draft returns the thread's draft.
func (t *Thread) Draft() DraftView {
	d := t.Journeys.Draft()
	view := DraftView{Params: d.Params, Asserts: t.Journeys.Asserts(d.Steps())}
	if source := d.Source; source != nil {
		view.Editing = &Editing{source.File, source.Header.Name, source.Header.Description}
	}
	for _, item := range d.Items {
		step := DraftStep{
			Text: item.Step.String(), JSON: item.Step.JSON(), Check: item.Step.IsCheck(), Gate: item.Step.Gate,
			ByPerson: item.ByPerson, Idle: item.Idle, Took: item.Took, Warning: item.Warning,
		}
		if item.Step.Enters() {
			step.Value = item.Step.Val()
		}
		view.Steps, view.Handmade = append(view.Steps, step), view.Handmade || item.ByPerson || item.Reviewed
	}
	return view
}

// Record starts or stops putting the person's own steps in the draft.
func (t *Thread) Record(on bool) error {
	if !on {
		t.Journeys.StopRecording()
		return nil
	}
	pane, err := t.Pane()
	if err == nil {
		t.Journeys.StartRecording(pane.Pane)
	}
	return err
}

// Insert adds a step at a position, or at the end if that is 0, as Workbench.Insert does.
func (t *Thread) Insert(at int, step journeys.Step) error {
	return t.drive(func(page *browserpane.Page) error { return t.Journeys.Insert(t.ctx, page, at, step) })
}

// Point lets the person point at an element, and returns the checks that are true of it.
func (t *Thread) Point(ctx context.Context) (checks []workbench.Suggestion, err error) {
	pane, err := t.Pane()
	if err != nil {
		return nil, err
	}
	pick, err := pane.PickOne(ctx)
	switch {
	case errors.Is(err, browserpane.ErrNotPicked):
		return nil, nil
	case err != nil:
		return nil, err
	case pick.Ref == "":
		return nil, errors.New("A journey can assert only on local pages.")
	}
	err = t.drive(func(page *browserpane.Page) error {
		checks, err = t.Journeys.Suggest(ctx, page, browserpane.Target{Ref: pick.Ref})
		return err
	})
	return checks, err
}

// SaveForm is what the person has filled in.
type SaveForm struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Login       bool   `json:"login"`
	GateSubmits bool   `json:"gateSubmits"`
	// Replace is the revision of the existing file that they have agreed to replace.
	Replace string `json:"replace,omitempty"`
}

// SaveReport is how saving went. If Exists is set, nothing was saved, and it is the revision of the file in the way.
type SaveReport struct {
	Exists string         `json:"exists,omitempty"`
	File   string         `json:"file"`
	Notes  []string       `json:"notes"`
	Replay *replay.Result `json:"replay,omitempty"`
	Advice string         `json:"advice,omitempty"`
	// SignedOut is set if the replay may have failed for want of the sign-in that the recording had. Logins could supply one.
	SignedOut bool     `json:"signedOut"`
	Logins    []string `json:"logins"`
	// Start is how the replay began if that was not clean: "shared", or "login".
	Start string `json:"start,omitempty"`
	// Revision is that of the file as it was saved.
	Revision string `json:"revision"`
}

// Save saves the draft, then replays it in the background from a clean start.
func (t *Thread) Save(form SaveForm) (SaveReport, error) {
	var saved workbench.Saved
	// If saving fails, the recording goes on.
	err := t.Journeys.Unrecorded(func() (err error) {
		saved, err = t.Journeys.Save(t.ctx, workbench.SaveRequest{
			Options: draft.Options{Name: form.Name, Description: form.Description, GateSubmits: form.GateSubmits},
			Login:   form.Login, Overwrite: form.Replace != "", Revision: form.Replace,
		})
		if err == nil {
			t.Journeys.StopRecording()
		}
		return err
	})
	if file, exists := workbench.ExistingFile(err); exists {
		return SaveReport{File: file, Exists: t.Journeys.Library().Read(file).Revision}, nil
	}
	if err != nil {
		return SaveReport{}, err
	}
	report := t.replaySaved(saved.Entry)
	report.Notes, report.SignedOut = saved.Notes, report.SignedOut && !form.Login
	return report, nil
}

func (t *Thread) replaySaved(entry library.Entry) SaveReport {
	j, result := entry.Journey, t.Journeys.Run(t.ctx, entry, workbench.Request{Hooks: t.hooks()})
	report := SaveReport{File: entry.File, Revision: entry.Revision, Replay: &result, Advice: workbench.Advice(j, result)}
	if j.Start == journeys.StartShared {
		report.Start = journeys.StartShared
	} else if j.Steps[0].Action == journeys.Login {
		report.Start = string(journeys.Login)
	}
	if report.SignedOut = result.Status == replay.Failed && !result.Failure.PageError && report.Start != journeys.StartShared; report.SignedOut {
		for _, login := range t.Journeys.Library().Logins() {
			if login.Err == nil && report.Start == "" {
				report.Logins = append(report.Logins, login.Name)
			}
		}
	}
	return report
}

// StartSignedIn has a journey that was just saved begin with a login, or if that is "" with the thread's own cookies
// and storage. It then replays it.
func (t *Thread) StartSignedIn(file, revision, login string) (SaveReport, error) {
	entry := t.Journeys.Library().Read(file)
	if entry.Err != nil {
		return SaveReport{}, entry.Err
	}
	j := *entry.Journey
	if j.Steps[0].Action == journeys.Login && len(j.Steps) > 1 {
		j.Steps = j.Steps[1:]
	}
	if login == "" {
		j.Start = journeys.StartShared
	} else {
		j.Steps = append([]journeys.Step{journeys.Step{Action: journeys.Login, Value: &login}.Literal()}, j.Steps...)
	}
	entry, err := t.Journeys.Library().Write(file, &j, revision)
	if err != nil {
		return SaveReport{}, err
	}
	return t.replaySaved(entry), nil
}

// SaveSignIn saves the state of the thread's browser as a login, for a person who has signed in by hand.
func (t *Thread) SaveSignIn(name, proof string) (notes []string, err error) {
	err = t.drive(func(page *browserpane.Page) error {
		notes, err = t.Journeys.SaveSignIn(t.ctx, page, name, proof)
		return err
	})
	return notes, err
}

// SignIn signs the thread's browser in with a saved login.
func (t *Thread) SignIn(name string) error {
	return t.drive(func(page *browserpane.Page) error {
		_, err := t.Journeys.Perform(t.ctx, journeys.Performer{Page: page}, journeys.Step{Action: journeys.Login, Value: &name}, t.hooks())
		return err
	})
}
