package workbench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/secrets"
)

// SaveRequest says how to save the draft.
type SaveRequest struct {
	draft.Options
	// Checks, from TryCheck, go at the end.
	Checks []draft.Item
	// Login saves it as a login instead of a journey.
	Login bool
	// Overwrite allows replacing a file, unless that has changed since it was read.
	Overwrite bool
	// Revision is the file as the caller last read it, if it has kept track itself.
	Revision string
}

// Saved is a journey that was written, with notes on what saving changed.
type Saved struct {
	Entry library.Entry
	Notes []string
}

// Save writes the draft as a journey, and starts a new draft. Nothing changes if it fails.
func (w *Workbench) Save(ctx context.Context, request SaveRequest) (Saved, error) {
	var saved Saved
	var typed map[string]string
	err := w.Edit(func(d *draft.Draft) error {
		for _, check := range request.Checks {
			d.Record(check)
		}
		j, notes, err := d.Compile(request.Options, w.hasChecks)
		if err != nil && w.mending != nil {
			return fmt.Errorf("%w (nothing is recorded until the mending of %q is ended)", err, w.mending.plan.Name)
		}
		if err != nil {
			return err
		}
		file, expected := w.destination(*d, request)
		if _, err := w.library.Plan(library.Entry{File: file, Name: j.Name, Journey: j}); err != nil {
			return err
		}
		entry, err := w.library.Write(file, j, expected)
		if err != nil {
			return err
		}
		if d.Lost > 0 && request.From <= 1 {
			notes = append(notes, fmt.Sprintf("warning: the draft's first %d steps were lost, as it holds only %d", d.Lost, draft.MaxItems))
		}
		saved, typed, w.seen[file], d.Items = Saved{entry, notes}, maps.Clone(w.typed), entry.Revision, nil
		return nil
	})
	if err == nil {
		saved.Notes = append(saved.Notes, w.keepSecrets(ctx, saved.Entry.Journey, typed)...)
	}
	return saved, err
}

// Asserts reports whether steps have the expect that saving needs.
func (w *Workbench) Asserts(steps []journeys.Step) bool { return draft.Asserts(steps, w.hasChecks) }

func (w *Workbench) hasChecks(name string) bool {
	entry, err := w.library.Find(name)
	if err != nil {
		return false
	}
	plan, err := w.library.Plan(entry)
	return err == nil && plan.Checks
}

// destination picks the file, and the revision that it must still have. The lock is held.
func (w *Workbench) destination(d draft.Draft, request SaveRequest) (file, expected string) {
	folder := library.JourneysDir
	if request.Login {
		folder = library.LoginsDir
	}
	file = w.library.FileFor(folder, request.Name)
	if source := d.Source; source != nil && strings.HasPrefix(source.File, folder+string(filepath.Separator)) &&
		(source.File == file || source.Header.Name == strings.TrimSpace(request.Name)) {
		return source.File, source.Revision
	}
	switch {
	case !request.Overwrite:
		return file, ""
	case request.Revision != "":
		return file, request.Revision
	}
	current := w.library.Read(file).Revision
	if seen, read := w.seen[file]; read && current != "" {
		return file, seen
	}
	return file, current
}

// keepSecrets stores the passwords and tokens that the journey uses.
func (w *Workbench) keepSecrets(ctx context.Context, j *journeys.Journey, typed map[string]string) []string {
	var notes []string
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		placeholder := journeys.Credential{Kind: journeys.Secret, Name: name}.String()
		if !uses(j.Steps, name) {
			continue
		}
		what := "a token"
		if journeys.Any(j.Steps, func(s journeys.Step) bool { return s.Val() == placeholder }) {
			what = "a password"
		}
		var err error
		if stored, _ := w.config.Secrets.Get(ctx, name); stored != typed[name] {
			err = w.config.Secrets.Set(ctx, name, typed[name])
		}
		note := fmt.Sprintf("%s became %s; elsewhere, set %s%s", what, placeholder, secrets.EnvPrefix, name)
		if err != nil {
			note = fmt.Sprintf("warning: %s became %s, which is remembered only until Porthole quits (%v); set %s%s",
				what, placeholder, err, secrets.EnvPrefix, name)
		}
		notes = append(notes, note)
	}
	return notes
}

// ExistingFile returns the file, if a save failed only because that exists.
func ExistingFile(err error) (file string, exists bool) {
	if conflict, ok := errors.AsType[*library.ConflictError](err); ok && conflict.Unexpected {
		return conflict.File, true
	}
	return "", false
}

// Advice guesses what a journey needs when the replay that follows its saving does not pass.
func Advice(j *journeys.Journey, result replay.Result) string {
	f := result.Failure
	if f == nil || f.Step < 1 || result.Status != replay.Failed {
		return ""
	}
	step := j.Steps[f.Step-1]
	types := journeys.Any(j.Steps[:f.Step], func(s journeys.Step) bool { return s.Action == journeys.Fill })
	switch {
	case f.SignInPage && journeys.SignsIn(j.Steps[:f.Step-1]):
		return "another user name or secret: it signs in, and is still asked to"
	case f.SignInPage && j.Start != journeys.StartShared:
		return `a login step first, or "start": "shared": it was recorded while signed in, and a replay starts signed out`
	case f.PageError:
		return "that error fixed in the app, or named in allowErrors if it is harmless"
	case f.Matches != nil && *f.Matches > 1 && !step.IsCheck():
		return "a narrower target, scoped with within"
	case !step.IsCheck():
		return "the steps that led up to the recording: a replay starts with empty cookies and storage. " +
			"If the element is only sometimes there, set skipIfMissing"
	case types:
		return "an assertion that holds from empty cookies and storage, or {{unique}} in a value that the app accepts only once"
	}
	return "an assertion that holds from empty cookies and storage, and does not rely on what earlier runs left behind"
}
