// Package workbench holds one thread's work on journeys: its draft, its replays and the journey being mended.
// The agent's tools and the window work on the same one.
package workbench

import (
	"context"
	"regexp"
	"sync"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/secrets"
)

// Config connects a workbench to its thread. Only Dir is required.
type Config struct {
	// Dir is the thread's checkout.
	Dir string
	// Background gives off-screen pages, for a Request without Pages.
	Background replay.PageSource
	// Base gives the site that the thread's app runs on, or "" if none is known. It prefers the origin that a journey
	// was recorded on.
	Base      func(ctx context.Context, recorded string) string
	CheckSite replay.SiteCheck
	Wrap      replay.Wrap
	// Secrets and Results may be shared with the project's other threads.
	Secrets *secrets.Store
	Results Results

	// Draft is the draft to carry on with, and KeepDraft stores it after each change.
	Draft     draft.Draft
	KeepDraft func(draft.Draft)
	// Remember is given all that has been done in the browser, after each step. It must not block.
	Remember func(draft.Draft)
	// OnChange is called when State has changed.
	OnChange func()
	// OnResult is called after each replay that someone asked for.
	OnResult func(replay.Result)
}

// A Workbench is safe for concurrent use.
type Workbench struct {
	config   Config
	library  library.Library
	sessions replay.Sessions

	mu    sync.Mutex
	draft draft.Draft
	trail draft.Draft
	// typed holds, by secret name, the passwords in the draft. They reach the keyring only if it is saved.
	typed map[string]string
	// seen holds the revision of each file as the agent last read it.
	seen    map[string]string
	active  *activeReplay
	mending *mending
	// described maps refs to targets, so that a check can be recorded after its element has gone.
	described map[string]browserpane.Durable
	person    personRecording
	// pointed is the element that the person last pointed at for an assertion.
	pointed pointed
}

// New returns a thread's workbench.
func New(config Config) *Workbench {
	if config.Secrets == nil {
		config.Secrets = secrets.Open(config.Dir)
	}
	if config.Results == nil {
		config.Results = new(resultsInMemory)
	}
	return &Workbench{
		config: config, library: library.New(config.Dir), draft: config.Draft,
		typed: map[string]string{}, seen: map[string]string{}, described: map[string]browserpane.Durable{},
	}
}

// Library is the journeys of the thread's checkout.
func (w *Workbench) Library() library.Library { return w.library }

// Secrets is the project's store.
func (w *Workbench) Secrets() *secrets.Store { return w.config.Secrets }

// State is what is going on at a workbench.
type State struct {
	// Recording is set while the person's own steps go into the draft.
	Recording bool      `json:"recording"`
	Replaying *Progress `json:"replaying,omitempty"`
	Mending   *Mending  `json:"mending,omitempty"`
	// Drafted is the number of steps in the draft.
	Drafted int `json:"drafted"`
}

// State returns a copy of the current state.
func (w *Workbench) State() State {
	w.mu.Lock()
	defer w.mu.Unlock()
	state := State{Recording: w.person.on, Drafted: len(w.draft.Items)}
	if w.active != nil {
		state.Replaying = w.active.view()
	}
	if w.mending != nil {
		state.Mending = w.mending.view()
	}
	return state
}

// change makes an edit under the lock, then reports it.
func (w *Workbench) change(edit func() error) error {
	w.mu.Lock()
	err := edit()
	w.mu.Unlock()
	if w.config.OnChange != nil {
		w.config.OnChange()
	}
	return err
}

// update is change for an edit that cannot fail.
func (w *Workbench) update(edit func()) {
	_ = w.change(func() error { edit(); return nil })
}

// Draft returns a copy of the draft.
func (w *Workbench) Draft() draft.Draft {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.draft.Clone()
}

// Edit changes the draft, unless edit fails.
func (w *Workbench) Edit(edit func(*draft.Draft) error) error {
	return w.change(func() error {
		edited := w.draft.Clone()
		if err := edit(&edited); err != nil {
			return err
		}
		if len(edited.Items) == 0 {
			edited = draft.Draft{}
			clear(w.described)
		}
		if len(edited.Items) != len(w.draft.Items) {
			w.pointed = pointed{}
		}
		w.draft = edited
		if w.config.KeepDraft != nil {
			w.config.KeepDraft(edited)
		}
		return nil
	})
}

// Clear starts a new draft.
func (w *Workbench) Clear() {
	_ = w.Edit(func(d *draft.Draft) error { d.Items = nil; return nil })
}

// Find returns a journey that can be read, or else a login, and notes that it has been read as it now stands.
func (w *Workbench) Find(name string) (library.Entry, error) {
	entry, err := w.library.Find(name)
	if err != nil {
		login, loginErr := w.library.FindLogin(name)
		if loginErr != nil {
			return entry, err
		}
		entry = login
	}
	w.noteSeen(entry)
	return entry, entry.Err
}

func (w *Workbench) noteSeen(entry library.Entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen[entry.File] = entry.Revision
}

// Load replaces the draft with a journey, to be edited and saved again.
func (w *Workbench) Load(name string) error {
	entry, err := w.Find(name)
	if err != nil {
		return err
	}
	return w.Edit(func(d *draft.Draft) error { *d = draft.Load(entry); return nil })
}

// Copy inserts a range of another journey's steps into the draft, as Draft.Copy does.
func (w *Workbench) Copy(name string, from, to, at int) error {
	entry, err := w.Find(name)
	if err != nil {
		return err
	}
	return w.Edit(func(d *draft.Draft) error { return d.Copy(entry.Journey, from, to, at) })
}

// toolTitle matches the titles of local tools, which are never the app under test.
var toolTitle = regexp.MustCompile(`(?i)^(mailpit|mailhog|adminer|phpmyadmin|pgadmin)`)

// options are those for a replay of a plan, while the thread's browser shows a page.
func (w *Workbench) options(ctx context.Context, plan *library.Plan, shown browserpane.State, hooks replay.Hooks) replay.Options {
	o := replay.Options{Library: w.library, Secrets: w.config.Secrets, Sessions: &w.sessions, Wrap: w.config.Wrap, CheckSite: w.config.CheckSite, Hooks: hooks}
	if w.config.Base != nil {
		o.Base = w.config.Base(ctx, plan.Journey.Origin)
	}
	// Nothing ties a site behind Docker or nginx to the folder, so the one shown serves if no other is known.
	// Elyra's journeys always move to the current site.
	if o.Base == "" && (plan.Journey.Origin == "" || plan.Foreign()) && shown.Local && !toolTitle.MatchString(shown.Title) {
		o.Base = journeys.Origin(shown.URL)
	}
	return o
}
