// Package afterturn runs what follows an agent's turn, and reports it as one card. It needs neither the window nor
// the database.
package afterturn

import (
	"context"
	"slices"
	"strings"
	"sync"

	"porthole/app/afterturn/resend"
	"porthole/app/errors/server"
	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/journeys/replay"
	"porthole/journeys/verify"
)

// The stages, in order. Each decides for itself whether it has anything to do.
var stages = []func(*round, context.Context){
	(*round).showEditedTests,
	(*round).runChecks,
	(*round).awaitServers,
	(*round).resendRequests,
	(*round).verifyApp,
	(*round).replayJourneys,
	(*round).takeAfterPicture,
	(*round).sendFeedback,
}

// Options are what the stages need from their workspace.
type Options struct {
	Dir string
	// Backlog is the file that keeps what has yet to be tested.
	Backlog string
	Servers *devserver.Manager
	Errors  *server.Errors
	// Evidence is needed for turns that are verified.
	Evidence Evidencer

	FixAttempts func() int
	Redact      func(string) string
	// Allow asks the person about those of the commands that they have not trusted.
	Allow func(context.Context, []project.Command) error
	// StartServers, which may be nil, starts those of the project's servers that are not running.
	StartServers func(context.Context) error
	// Base returns the origin of the app, or "". It prefers the one that a journey was recorded on.
	Base func(ctx context.Context, recorded string) string
	// MapStack rewrites a page's stack in terms of the project's files.
	MapStack func(ctx context.Context, stack string) string
	// Session returns the present cookies and tokens of the pane.
	Session func(context.Context) resend.Session
	// SameData does the work between a snapshot and a restore of the data of the app at site.
	SameData func(ctx context.Context, site string, work func(context.Context) error) error
	// Replay runs a journey out of the person's sight, on the same data.
	Replay func(ctx context.Context, file string) replay.Result

	Output
}

// An Evidencer keeps the baseline that follows a folder's turns.
type Evidencer interface {
	AfterTurn(ctx context.Context, filesBefore string) verify.Result
	Refuse([]project.Ignored) error
}

// Output is where the results go. Each part is optional.
type Output struct {
	// NewCard returns what shows one turn's results, and is called again with each change to them.
	NewCard func() func(Results)
	// SavePicture keeps a PNG, and returns its name on a card and its path.
	SavePicture func([]byte) (name, path string)
	// Reload has the person's page show the turn's work before a walk, during which they may begin to use it.
	// It returns a fault that the page did not have before, or nil. doubt says why the turn may not be to blame, or is "".
	Reload func(context.Context) (fault *replay.Cause, doubt string)
	// AfterPicture is told what has been compared already.
	AfterPicture func(context.Context, verify.Result)
	// SendBack gives an agent its faults, and reports whether they went along with a message from the person.
	// Without it they wait in [Runner.TakeFeedback].
	SendBack func(instruction string, faults []Fault) (withPersons bool, err error)
}

// A Turn says what kind of turn begins or ends.
type Turn struct {
	// Test is set if the project's checks and journeys run after each turn.
	Test bool
	// Verify is set if the app is compared with how it was.
	Verify bool
	// Automatic is set if it is Porthole's own request for a fix.
	Automatic bool
	// Completed is set at the end, unless the agent was stopped or failed.
	Completed bool
}

func (t Turn) followed() bool { return t.Test || t.Verify }

// A Runner follows one thread's turns.
type Runner struct {
	options Options

	mu   sync.Mutex
	kept memory
}

// memory is what a thread carries from one turn to the next.
type memory struct {
	backlog
	sites    func() []devserver.Running
	owed     []owedRequest
	fixes    int
	feedback string
	notices  []string
	// before is the project as the turn found it.
	before project.Tree
	// suspected are the errors of a first look that were laid at a turn's door.
	suspected []string

	notedWrites bool
}

// New takes up the backlog where an earlier run left it.
func New(options Options) *Runner {
	return &Runner{options: options, kept: memory{backlog: readBacklog(options.Backlog)}}
}

// remember changes what the runner carries, and returns a copy.
func (r *Runner) remember(change func(*memory)) memory {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.kept)
	copied := r.kept
	copied.owed = slices.Clone(copied.owed)
	return copied
}

// note changes the backlog, on disk too.
func (r *Runner) note(change func(*backlog)) {
	r.remember(func(m *memory) {
		change(&m.backlog)
		m.write(r.options.Backlog)
	})
}

// TakeFeedback returns, once, the failures that an outside agent should fix after the turn that has just ended.
func (r *Runner) TakeFeedback() (feedback string) {
	r.remember(func(m *memory) { feedback, m.feedback = m.feedback, "" })
	return feedback
}

// TakeNotice returns, once, what the person should hear of an outside agent's turn: all that is not a plain pass and
// has not gone back to the agent.
func (r *Runner) TakeNotice() (notice string) {
	r.remember(func(m *memory) { notice, m.notices = strings.Join(m.notices, "\n"), nil })
	return notice
}

// TakeUnreached returns, once, what the agent should hear with its next prompt: that code which it changed never ran.
func (r *Runner) TakeUnreached() (note string) {
	r.note(func(b *backlog) { note, b.Unreached = b.Unreached, "" })
	return note
}

// Begin notes the files, tests and servers as a turn finds them.
func (r *Runner) Begin(ctx context.Context, turn Turn) {
	var found backlog
	var files project.Tree
	if turn.followed() {
		files, _ = project.Survey(ctx, r.options.Dir) // without it, every file counts as changed
		config, _ := project.Load(r.options.Dir)
		found = backlog{Files: files.Fingerprint(), Tests: readTests(r.options.Dir), Ignored: config.Verify.Ignore}
	}
	r.note(func(b *backlog) {
		if b.Files == "" && !b.Open || !turn.followed() {
			found.Unreached = b.Unreached
			*b = found
		} else if b.Tests == nil {
			b.Tests, b.Ignored = found.Tests, found.Ignored
		}
	})
	m := r.remember(func(m *memory) {
		m.feedback, m.before = "", files
		if !turn.Automatic {
			m.fixes = 0
		}
		// A fix is held to the servers that the person's own turn found, since one of them may be down now.
		if !turn.Automatic || m.sites == nil {
			// A server that is restarting when the turn ends cannot be found then. The agent need not wait for this.
			m.sites = sync.OnceValue(func() []devserver.Running { return r.runningSites(context.WithoutCancel(ctx)) })
		}
	})
	if turn.followed() || len(m.owed) > 0 {
		go m.sites()
	}
}

// A round is the work after one turn.
type round struct {
	*Runner
	Turn
	memory memory
	card   card
	files  project.Tree

	changed bool // the turn has changes to look at
	testing bool // and the checks and journeys are to run
	blocked bool // the checks did not pass, so no journey runs
	halted  bool // the app cannot be used now, so nothing more is sent to it
	stale   bool // a server runs old code, so a pass does not settle the turn
	wrote   bool // something was replayed that may have changed data

	verified verify.Result
	faults   []Fault
	sentBack bool
}

// End runs the stages, and returns what they found.
func (r *Runner) End(ctx context.Context, turn Turn) Results {
	round := &round{Runner: r, Turn: turn, memory: r.remember(func(*memory) {}), halted: !turn.Completed}
	if r.options.NewCard != nil {
		round.card.onChange = r.options.NewCard()
	}
	if turn.Completed && (turn.followed() || len(round.memory.owed) > 0) {
		var err error
		round.files, err = project.Survey(ctx, r.options.Dir)
		round.changed = turn.followed() && (err != nil || round.memory.Open || round.files.Fingerprint() != round.memory.Files)
		round.testing = round.changed && turn.Test
	}
	for _, stage := range stages {
		stage(round, ctx)
	}
	round.card.close()
	round.updateBacklog(ctx)
	if r.options.SendBack == nil {
		r.remember(func(m *memory) { m.notices = round.withNotices(m.notices) })
	}
	return Results{Lines: round.card.lines}
}

// updateBacklog keeps the turn's changes there until a test has seen them through and passed.
func (r *round) updateBacklog(ctx context.Context) {
	settled := ctx.Err() == nil && !r.halted && !r.stale && len(r.faults) == 0
	r.note(func(b *backlog) {
		if settled && (!b.Open || !r.blocked) {
			*b = backlog{Unreached: b.Unreached}
		} else {
			b.Tests, b.Open = nil, b.Open || r.changed
		}
	})
}

func (r *round) takeAfterPicture(ctx context.Context) {
	if r.options.AfterPicture != nil {
		r.options.AfterPicture(ctx, r.verified)
	}
}
