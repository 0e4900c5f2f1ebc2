package threads_test

import (
	"slices"
	"testing"

	"porthole/app/events"
	"porthole/app/project/projecttest"
	"porthole/app/settings"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/threads/agent"
	"porthole/e2e/scripted"
)

var must = projecttest.Must

// fixture is a service with one project, one thread and a scripted agent.
type fixture struct {
	*threads.Service
	t       *testing.T
	dataDir string
	options threads.Options
	store   *store.Store
	agent   *scripted.Agent
	thread  threads.Thread
	id      string
}

func start(t *testing.T, scripts ...func(*scripted.Turn)) *fixture {
	return startWith(t, threads.Options{}, scripts...)
}

func startWith(t *testing.T, options threads.Options, scripts ...func(*scripted.Turn)) *fixture {
	t.Parallel()
	f := &fixture{t: t, dataDir: t.TempDir(), options: options, agent: scripted.NewAgent(t, scripts...)}
	f.options.WorktreeDir = t.TempDir()
	if options.Programs == nil {
		f.options.Programs = func() []agent.Program { return agent.Catalog([]settings.Agent{f.agent.Setting()})[:1] }
	}
	dir := t.TempDir()
	f.open()
	t.Cleanup(f.close)
	var err error
	f.thread, err = f.OpenProject(dir)
	must(t, err)
	f.id = f.thread.ID
	return f
}

func (f *fixture) open() {
	var err error
	f.store, err = store.Open(f.dataDir)
	must(f.t, err)
	f.Service, err = threads.New(f.store, new(events.Bus), f.options)
	must(f.t, err)
}

func (f *fixture) close() {
	f.Close()
	f.store.Close()
}

func (f *fixture) restart() {
	f.close()
	f.open()
}

func (f *fixture) awaitStatus(status threads.Status) {
	f.t.Helper()
	projecttest.Await(f.t, "the thread is "+string(status), func() bool {
		thread, err := f.Get(f.id)
		return err == nil && thread.Status == status
	})
}

// say sends a message and waits for its turn to end.
func (f *fixture) say(text string) {
	f.t.Helper()
	must(f.t, f.Send(f.id, text))
	f.awaitStatus(threads.Idle)
}

func (f *fixture) entries() []store.Entry {
	entries, err := f.Entries(f.id, 0, 1000)
	must(f.t, err)
	return entries
}

func cards[T any](f *fixture, card threads.Card[T]) (payloads []T) {
	for _, entry := range f.entries() {
		if payload, ok := card.Read(entry); ok {
			payloads = append(payloads, payload)
		}
	}
	return payloads
}

func last[T any](f *fixture, card threads.Card[T]) T {
	f.t.Helper()
	projecttest.Await(f.t, "the card is there", func() bool { return len(cards(f, card)) > 0 })
	all := cards(f, card)
	return all[len(all)-1]
}

func (f *fixture) wantKinds(want ...string) {
	f.t.Helper()
	var got []string
	for _, entry := range f.entries() {
		got = append(got, entry.Kind)
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("the conversation holds %q, want %q", got, want)
	}
}

// openQuestion waits for a question and returns its id.
func (f *fixture) openQuestion() (id int64) {
	f.t.Helper()
	projecttest.Await(f.t, "a question is open", func() bool {
		entries := f.entries()
		if len(entries) == 0 {
			return false
		}
		question, _ := threads.QuestionCard.Read(entries[len(entries)-1])
		id = entries[len(entries)-1].ID
		return question.Open
	})
	return id
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}
