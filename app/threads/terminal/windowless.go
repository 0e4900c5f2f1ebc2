package terminal

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"syscall"

	"porthole/app/control"
	"porthole/app/threads"
	"porthole/app/threads/terminal/clients"
)

// A Follower tests the turns of one folder's agents, which are numbered from 0.
type Follower interface {
	// Begin notes the project as a turn finds it. fix is set for Porthole's own request.
	Begin(ctx context.Context, agent int, fix bool) error
	// End returns what is to go back to the agent, or else what the person should hear.
	End(ctx context.Context, agent int, completed bool) (feedback, notice string)
	// TakeNote returns, once, what the agent should hear with its next prompt.
	TakeNote(agent int) string
	// Untested reports whether the agent has changes that have yet to pass their tests.
	Untested(agent int) bool
	// Yield ends whatever would put the app's data back under an agent.
	Yield()
}

// Windowless answers the hooks of one folder's agents while there is no app. It is safe for concurrent use.
type Windowless struct {
	dir      string
	follower Follower

	mu     sync.Mutex
	agents []*windowlessAgent
}

type windowlessAgent struct {
	occupant
	number  int
	process int
	// stopTests is set while an end hook runs.
	stopTests context.CancelFunc
	// following is held during a call of the follower.
	following sync.Mutex
}

func (a *windowlessAgent) busy() bool { return a.turn != nil || a.stopTests != nil }

func (a *windowlessAgent) alive() bool { return a.process != 0 && syscall.Kill(a.process, 0) == nil }

// NewWindowless serves the folder dir.
func NewWindowless(dir string, follower Follower) *Windowless {
	return &Windowless{dir: dir, follower: follower}
}

// State reports whether any turn is under way, and whether any of the agents still runs.
func (w *Windowless) State() (inTurn, alive bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.ContainsFunc(w.agents, (*windowlessAgent).busy), slices.ContainsFunc(w.agents, (*windowlessAgent).alive)
}

// Needed reports whether something would be lost if another process took over before this start hook.
func (w *Windowless) Needed(request control.Request) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	own := w.findLocked(request)
	return slices.ContainsFunc(w.agents, func(a *windowlessAgent) bool { return a.busy() && (a.alive() || a == own) })
}

// Hook answers a start or an end hook. The response names no thread if it was not taken, which only UnderWay allows.
func (w *Windowless) Hook(ctx context.Context, request control.Request) (control.Response, error) {
	if request.UnderWay && !w.underWay(request) {
		if request.Op == control.OpTurnStart {
			w.follower.Yield() // the app may be the one to follow this turn
		}
		return control.Response{}, nil
	}
	if request.Op == control.OpTurnStart {
		return w.start(ctx, request)
	}
	return w.end(ctx, request)
}

func (w *Windowless) underWay(request control.Request) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	agent := w.findLocked(request)
	return agent != nil && agent.busy() && (request.Op == control.OpTurnEnd || agent.isFix(request.Prompt))
}

func (w *Windowless) findLocked(request control.Request) *windowlessAgent {
	var occupants []*occupant
	for _, agent := range w.agents {
		occupants = append(occupants, &agent.occupant)
	}
	if i := slices.Index(occupants, likeliest(slices.Values(occupants), request)); i >= 0 {
		return w.agents[i]
	}
	return nil
}

// occupyLocked finds the agent that ran a hook. A new one takes the first free number, with what that left untested.
func (w *Windowless) occupyLocked(request control.Request) *windowlessAgent {
	agent := w.findLocked(request)
	if agent == nil {
		free := slices.IndexFunc(w.agents, func(a *windowlessAgent) bool { return !a.busy() || a.stopTests == nil && !a.alive() })
		if free < 0 {
			free, w.agents = len(w.agents), append(w.agents, &windowlessAgent{number: len(w.agents)})
		}
		agent = w.agents[free]
		agent.occupant = occupant{threadID: strconv.Itoa(free), folder: w.dir, session: request.Session}
	}
	agent.process = control.Starter(request.Ancestors)
	return agent
}

func (w *Windowless) start(ctx context.Context, request control.Request) (control.Response, error) {
	w.mu.Lock()
	agent := w.occupyLocked(request)
	response, begun := control.Response{Thread: agent.threadID}, agent.noteStart(request)
	if !begun {
		agent.turn = &threads.Turn{}
		if agent.stopTests != nil {
			agent.stopTests()
		}
	}
	w.mu.Unlock()
	if begun {
		return response, nil
	}
	agent.following.Lock()
	defer agent.following.Unlock()
	err := w.follower.Begin(ctx, agent.number, false)
	if err != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		agent.turn = nil
	}
	response.Text = w.follower.TakeNote(agent.number)
	return response, err
}

func (w *Windowless) end(ctx context.Context, request control.Request) (control.Response, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	w.mu.Lock()
	agent := w.occupyLocked(request)
	response := control.Response{Thread: agent.threadID}
	turn, repeated := agent.noteEnd(request)
	// The same hook may be set up twice, for the person and for the project.
	if repeated = repeated || turn == nil && agent.stopTests != nil; !repeated {
		agent.stopTests = stop
	}
	w.mu.Unlock()
	if repeated {
		return response, nil
	}

	agent.following.Lock()
	defer agent.following.Unlock()
	report, notice, err := w.test(ctx, agent.number, turn != nil, !request.Aborted)
	w.mu.Lock()
	defer w.mu.Unlock()
	if agent.stopTests = nil; report != "" && ctx.Err() == nil {
		response.Text, agent.turn = agent.sendBack(report), &threads.Turn{}
	}
	response.Notice = clients.Summary(notice, clients.MaxOutput)
	return response, err
}

func (w *Windowless) test(ctx context.Context, agent int, begun, completed bool) (report, notice string, err error) {
	if !begun {
		if !w.follower.Untested(agent) {
			return "", notStarted, nil
		}
		// An earlier process saw it start. As a fix, it leaves the count of fixes and the baseline alone.
		if err := w.follower.Begin(ctx, agent, true); err != nil {
			return "", "", err
		}
	}
	if report, notice = w.follower.End(ctx, agent, completed); report != "" && ctx.Err() == nil {
		// The agent goes on with no new prompt, so its fix starts here.
		err = w.follower.Begin(ctx, agent, true)
	}
	return report, notice, err
}

// TakeReport hands over, once, the whole of the report that the caller's hook had to shorten.
func (w *Windowless) TakeReport(request control.Request) (report string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	request.Op = control.OpTurnEnd // which prefers an agent that is in a turn
	if agent := w.findLocked(request); agent != nil {
		report, agent.fullReport = agent.fullReport, ""
	}
	return report
}
