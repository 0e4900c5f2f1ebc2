// Package turn runs what follows an agent's turn, and reports it as one card.
package turn

import (
	"context"
	"slices"
	"sync"

	"porthole/app/devserver"
	"porthole/app/events"
	"porthole/app/project"
	"porthole/app/resend"
	"porthole/app/servererrors"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/journeys/replay"
)

// The stages, in order. Each decides for itself whether it has anything to do.
var stages = []func(*round, context.Context){
	(*round).showEditedTests,
	(*round).runChecks,
	(*round).awaitServers,
	(*round).resendRequests,
	(*round).replayJourneys,
	(*round).takeAfterPicture,
	(*round).sendFeedback,
}

// Options are what the stages need from the rest of the app. All are required.
type Options struct {
	Threads *threads.Service
	Store   *store.Store
	Bus     *events.Bus
	Servers *devserver.Manager
	Errors  *servererrors.Service

	FixAttempts func() int
	Redact      func(string) string
	// Allow asks the person about those of the commands that they have not trusted.
	Allow func(ctx context.Context, threadID string, commands []project.Command) error
	// Base returns the origin of the thread's app, or "".
	Base func(ctx context.Context, threadID string) string
	// Session returns the present cookies and tokens of the thread's pane.
	Session func(ctx context.Context, threadID string) resend.Session
	// SameData does the work between a snapshot and a restore of the data of the app at site.
	SameData func(ctx context.Context, threadID, site string, work func(context.Context) error) error
	// Replay runs a journey out of the person's sight, on the same data.
	Replay       func(ctx context.Context, threadID, file string) replay.Result
	AfterPicture func(ctx context.Context, threadID string)
}

// A Runner follows every thread's turns.
type Runner struct {
	options Options

	mu      sync.Mutex
	threads map[string]*memory
}

// memory is what a thread carries from one turn to the next.
type memory struct {
	untested project.Tree // the files as they were before the changes that have not been tested yet
	tests    tests        // as the turn found them
	sites    func() []string
	owed     []owedRequest
	fixes    int
	feedback string

	notedWrites bool
}

// New attaches a runner to the threads.
func New(options Options) *Runner {
	r := &Runner{options: options, threads: map[string]*memory{}}
	options.Threads.OnTurnStart(r.begin)
	options.Threads.OnTurnEnd(r.finish)
	options.Threads.OnDelete(func(thread threads.Thread) {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.threads, thread.ID)
	})
	// An outside agent can be handed a message in mid-turn, so messages are followed rather than turns.
	threads.EntrySaved.Subscribe(options.Bus, func(entry store.Entry) {
		if message, ok := threads.MessageCard.Read(entry); ok {
			r.owe(entry.ThreadID, servererrors.ToResend(message))
		}
	})
	return r
}

func (r *Runner) remember(threadID string, change func(*memory)) memory {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.threads[threadID] == nil {
		r.threads[threadID] = new(memory)
	}
	change(r.threads[threadID])
	copied := *r.threads[threadID]
	copied.owed = slices.Clone(copied.owed)
	return copied
}

const preference = "replayAfterTurn/"

// Enabled reports whether a project's checks and journeys run after each turn.
func (r *Runner) Enabled(projectID string) bool {
	value, _ := r.options.Store.Preference(preference + projectID)
	return value == "on"
}

// SetEnabled switches that on or off.
func (r *Runner) SetEnabled(projectID string, on bool) error {
	return r.options.Store.SetPreference(preference+projectID, map[bool]string{true: "on", false: "off"}[on])
}

// TakeFeedback returns, once, the failures that an outside agent should fix after the turn that has just ended.
func (r *Runner) TakeFeedback(threadID string) (feedback string) {
	r.remember(threadID, func(m *memory) { feedback, m.feedback = m.feedback, "" })
	return feedback
}

func (r *Runner) begin(ctx context.Context, turn *threads.Turn) {
	thread := turn.Thread
	var files project.Tree
	enabled := r.Enabled(thread.ProjectID)
	if enabled {
		files, _ = project.Survey(ctx, thread.Folder) // without it, every file counts as changed
	}
	found := readTests(thread.Folder)
	// A server that is restarting when the turn ends cannot be found then. The agent need not wait for this.
	sites := sync.OnceValue(func() []string { return r.runningSites(context.WithoutCancel(ctx), thread) })
	m := r.remember(thread.ID, func(m *memory) {
		if m.untested == nil || !enabled {
			m.untested = files
		}
		if !turn.Message.Automatic {
			m.fixes = 0
		}
		m.tests, m.sites, m.feedback = found, sites, ""
	})
	if enabled || len(m.owed) > 0 {
		go sites()
	}
}

// A round is the work after one turn.
type round struct {
	*Runner
	thread  threads.Thread
	outcome threads.Outcome
	memory  memory
	card    card

	enabled bool // "Replay after each turn" is on
	testing bool // and the turn has changes to test
	blocked bool // the checks did not pass, so no journey runs
	halted  bool // the app cannot be used now, so nothing more is sent to it
	wrote   bool // something was replayed that may have changed data
	faults  []fault
}

func (r *Runner) finish(ctx context.Context, turn *threads.Turn) {
	thread := turn.Thread
	round := &round{
		Runner: r, thread: thread, outcome: turn.Outcome, enabled: r.Enabled(thread.ProjectID),
		memory: r.remember(thread.ID, func(*memory) {}),
		card:   card{threads: r.options.Threads, threadID: thread.ID},
		halted: turn.Outcome != threads.Completed,
	}
	if round.enabled && !round.halted {
		files, err := project.Survey(ctx, thread.Folder)
		round.testing = err != nil || len(files.Changes(round.memory.untested)) > 0
	}
	for _, stage := range stages {
		stage(round, ctx)
	}
	round.card.close()
}

func (r *round) takeAfterPicture(ctx context.Context) { r.options.AfterPicture(ctx, r.thread.ID) }
