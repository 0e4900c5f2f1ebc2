// Package turn runs what follows an agent's turn, and reports it as one card.
package turn

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"porthole/app/devserver"
	"porthole/app/events"
	"porthole/app/project"
	"porthole/app/resend"
	"porthole/app/servererrors"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/browserpane/history"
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
	// Dir keeps what each thread has yet to test.
	Dir string

	FixAttempts func() int
	Redact      func(string) string
	// Allow asks the person about those of the commands that they have not trusted.
	Allow func(ctx context.Context, threadID string, commands []project.Command) error
	// Base returns the origin of the thread's app, or "". It prefers the one that a journey was recorded on.
	Base func(ctx context.Context, threadID, recorded string) string
	// MapStack rewrites a page's stack in terms of the project's files.
	MapStack func(ctx context.Context, stack string) string
	// ExplainRequest gives a failed request, its response and the server's side of it.
	ExplainRequest func(ctx context.Context, dir string, request history.Request) string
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
	backlog
	sites    func() []devserver.Running
	owed     []owedRequest
	fixes    int
	feedback string
	notices  []string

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
		backlog{}.write(r.backlogFile(thread.ID))
	})
	for _, thread := range options.Threads.List() {
		if readBacklog(r.backlogFile(thread.ID)).Tests != nil {
			markCut(options.Threads, thread.ID)
		}
	}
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
		r.threads[threadID] = &memory{backlog: readBacklog(r.backlogFile(threadID))}
	}
	change(r.threads[threadID])
	copied := *r.threads[threadID]
	copied.owed = slices.Clone(copied.owed)
	return copied
}

func (r *Runner) backlogFile(threadID string) string {
	return filepath.Join(r.options.Dir, threadID+".json")
}

// note changes a thread's backlog, on disk too.
func (r *Runner) note(threadID string, change func(*backlog)) {
	r.remember(threadID, func(m *memory) {
		change(&m.backlog)
		m.write(r.backlogFile(threadID))
	})
}

// Untested reports whether a thread has a turn that was never tested, or a failure that stands.
func (r *Runner) Untested(threadID string) bool {
	return !r.remember(threadID, func(*memory) {}).empty()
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

// TakeNotice returns, once, what the person should hear of an outside agent's turn: all that is not a plain pass and
// has not gone back to the agent.
func (r *Runner) TakeNotice(threadID string) (notice string) {
	r.remember(threadID, func(m *memory) { notice, m.notices = strings.Join(m.notices, "\n"), nil })
	return notice
}

func (r *Runner) begin(ctx context.Context, turn *threads.Turn) {
	thread := turn.Thread
	enabled := r.Enabled(thread.ProjectID)
	var found backlog
	if enabled {
		files, _ := project.Survey(ctx, thread.Folder) // without it, every file counts as changed
		found = backlog{Files: files.Fingerprint(), Tests: readTests(thread.Folder)}
	}
	r.note(thread.ID, func(b *backlog) {
		if b.Files == "" && !b.Open || !enabled {
			*b = found
		} else if b.Tests == nil {
			b.Tests = found.Tests
		}
	})
	m := r.remember(thread.ID, func(m *memory) {
		m.feedback = ""
		if !turn.Message.Automatic {
			m.fixes = 0
		}
		// A fix is held to the servers that the person's own turn found, since one of them may be down now.
		if !turn.Message.Automatic || m.sites == nil {
			// A server that is restarting when the turn ends cannot be found then. The agent need not wait for this.
			m.sites = sync.OnceValue(func() []devserver.Running { return r.runningSites(context.WithoutCancel(ctx), thread) })
		}
	})
	if enabled || len(m.owed) > 0 {
		go m.sites()
	}
}

// A round is the work after one turn.
type round struct {
	*Runner
	thread  threads.Thread
	outcome threads.Outcome
	// automatic is set after a turn that was Porthole's own request for a fix.
	automatic bool
	memory    memory
	card      card
	files     project.Tree

	enabled bool // "Replay after each turn" is on
	testing bool // and the turn has changes to test
	blocked bool // the checks did not pass, so no journey runs
	halted  bool // the app cannot be used now, so nothing more is sent to it
	stale   bool // a server runs old code, so a pass does not settle the turn
	wrote   bool // something was replayed that may have changed data

	faults   []fault
	sentBack bool
}

func (r *Runner) finish(ctx context.Context, turn *threads.Turn) {
	thread := turn.Thread
	round := &round{
		Runner: r, thread: thread, outcome: turn.Outcome, automatic: turn.Message.Automatic, enabled: r.Enabled(thread.ProjectID),
		memory: r.remember(thread.ID, func(*memory) {}),
		card:   card{threads: r.options.Threads, threadID: thread.ID},
		halted: turn.Outcome != threads.Completed,
	}
	if !round.halted && (round.enabled || len(round.memory.owed) > 0) {
		var err error
		round.files, err = project.Survey(ctx, thread.Folder)
		round.testing = round.enabled && (err != nil || round.memory.Open || round.files.Fingerprint() != round.memory.Files)
	}
	for _, stage := range stages {
		stage(round, ctx)
	}
	round.card.close()
	round.updateBacklog(ctx)
	if thread.Kind == store.Terminal {
		r.remember(thread.ID, func(m *memory) { m.notices = round.withNotices(m.notices) })
	}
}

// updateBacklog keeps the turn's changes there until a test has seen them through and passed.
func (r *round) updateBacklog(ctx context.Context) {
	settled := ctx.Err() == nil && !r.halted && !r.stale && len(r.faults) == 0
	r.note(r.thread.ID, func(b *backlog) {
		if settled && (!b.Open || !r.blocked) {
			*b = backlog{}
		} else {
			b.Tests, b.Open = nil, b.Open || r.testing
		}
	})
}

func (r *round) takeAfterPicture(ctx context.Context) { r.options.AfterPicture(ctx, r.thread.ID) }
