package threads

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"porthole/app/events"
	"porthole/app/store"
	"porthole/app/threads/agent"
)

// AgentControls are the commands and settings of a thread's agent. They are empty until it has started.
type AgentControls struct {
	ThreadID string `json:"threadId"`
	agent.Controls
}

// ControlsChanged is published when an agent starts or its controls change.
var ControlsChanged = events.NewTopic[AgentControls]("agent.controls")

// agentRun is one process of a thread's agent.
type agentRun struct {
	// identity holds what the process was started with and cannot be told later.
	identity   [3]string
	transcript *transcript
	stop       context.CancelFunc
	idle       *time.Timer
	ended      chan struct{}

	// started is closed once session or err is set.
	started chan struct{}
	session *agent.Session
	err     error
	// briefed says that the agent knows the conversation so far. Only the thread's worker uses it.
	briefed bool
}

func (r *agentRun) alive() bool {
	if !isClosed(r.started) {
		return true
	}
	return r.err == nil && !isClosed(r.session.Done())
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func (r *agentRun) await(ctx context.Context) (*agent.Session, error) {
	select {
	case <-r.started:
		return r.session, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// programFor returns the thread's agent, or the first installed one if it has none yet.
func (s *Service) programFor(thread Thread) (agent.Program, error) {
	programs := s.options.Programs()
	i := slices.IndexFunc(programs, func(p agent.Program) bool { return p.ID == thread.Agent })
	if i < 0 {
		i = slices.IndexFunc(programs, func(p agent.Program) bool { return p.Installed })
	}
	switch {
	case i < 0:
		return agent.Program{}, &agent.Failure{Title: "No coding agent is installed", Advice: "Settings lists how to install one. Then retry."}
	case !programs[i].Installed:
		return agent.Program{}, programs[i].NotInstalled()
	}
	return programs[i], s.useAgent(thread.ID, programs[i].ID)
}

func (s *Service) useAgent(threadID, agentID string) error {
	return s.edit(threadID, func(t *store.Thread) {
		if t.Agent != agentID {
			t.Agent, t.Session, t.Choices = agentID, "", nil
		}
	})
}

// SetAgent changes a thread's agent. The new one is told the conversation so far.
func (s *Service) SetAgent(threadID, agentID string) error {
	thread, err := s.Get(threadID)
	if err != nil || thread.Agent == agentID {
		return err
	}
	if thread.Status != Idle {
		return errors.New("Stop the turn before changing the agent.")
	}
	if err := s.useAgent(threadID, agentID); err != nil {
		return err
	}
	s.stopAgent(threadID)
	s.keepControls(threadID, agent.Controls{})
	return nil
}

// Prepare starts a thread's agent ahead of the first message, so that its commands and models can be offered.
func (s *Service) Prepare(ctx context.Context, threadID string) error {
	_, err := s.readySession(ctx, threadID)
	return err
}

func (s *Service) readySession(ctx context.Context, threadID string) (*agent.Session, error) {
	thread, err := s.Get(threadID)
	if err != nil {
		return nil, err
	}
	if thread.Kind != store.Chat {
		return nil, errors.New("this thread's agent runs outside Porthole")
	}
	program, err := s.programFor(thread)
	if err != nil {
		return nil, err
	}
	run, err := s.startAgent(threadID, program, false)
	if err != nil {
		return nil, err
	}
	return run.await(ctx)
}

// Controls returns the commands and settings that a thread's agent last offered.
func (s *Service) Controls(threadID string) (controls agent.Controls, err error) {
	err = s.with(threadID, func(l *liveThread) error {
		controls = l.controls
		return nil
	})
	return controls, err
}

func (s *Service) keepControls(threadID string, controls agent.Controls) {
	s.report(s.with(threadID, func(l *liveThread) error {
		l.controls = controls
		return nil
	}))
	ControlsChanged.Publish(s.bus, AgentControls{threadID, controls})
}

// Choose changes one of the agent's settings, such as its model, for this thread.
func (s *Service) Choose(ctx context.Context, threadID, settingID, value string) error {
	session, err := s.readySession(ctx, threadID)
	if err == nil {
		err = session.Choose(ctx, settingID, value)
	}
	if err != nil {
		return err
	}
	return s.edit(threadID, func(t *store.Thread) {
		choices := map[string]string{}
		maps.Copy(choices, t.Choices)
		choices[settingID] = value
		t.Choices = choices
	})
}

// startAgent returns the thread's running agent, starting one if need be. For a turn, it also replaces one that was
// started with another gateway address or trust.
func (s *Service) startAgent(threadID string, program agent.Program, forTurn bool) (*agentRun, error) {
	options, err := s.agentOptions(threadID, program)
	if err != nil {
		return nil, err
	}
	identity := [3]string{program.ID, options.GatewayURL + options.GatewayToken}
	if options.Trusted && program.NeedsTrust() {
		identity[2] = "trusted"
	}
	var run *agentRun
	err = s.with(threadID, func(l *liveThread) error {
		if err := l.ctx.Err(); err != nil {
			return err
		}
		earlier := l.agent
		if earlier != nil && earlier.alive() && (earlier.identity == identity || !forTurn) {
			run = earlier
			return nil
		}
		ctx, stop := context.WithCancel(l.ctx)
		run = &agentRun{
			identity: identity, transcript: newTranscript(s, threadID), stop: stop,
			started: make(chan struct{}), ended: make(chan struct{}),
		}
		run.idle = time.AfterFunc(s.options.IdleLimit, func() { s.releaseIfIdle(threadID, run) })
		l.agent, options.Listener = run, run.transcript
		s.workers.Go(func() {
			earlier.end()
			s.superviseAgent(ctx, run, options)
		})
		return nil
	})
	return run, err
}

func (s *Service) agentOptions(threadID string, program agent.Program) (agent.Options, error) {
	thread, err := s.Get(threadID)
	if err != nil {
		return agent.Options{}, err
	}
	project, err := s.store.Project(thread.ProjectID)
	if err != nil {
		return agent.Options{}, err
	}
	options := agent.Options{Program: program, Dir: thread.Folder, Trusted: project.Trusted, Resume: thread.Session, Choices: thread.Choices}
	if source := s.currentHooks().mcpSource; source != nil {
		options.GatewayURL, options.GatewayToken, err = source(threadID)
	}
	return options, err
}

func (s *Service) superviseAgent(ctx context.Context, run *agentRun, options agent.Options) {
	defer close(run.ended)
	defer run.stop()
	defer run.idle.Stop()
	starting, cancel := context.WithTimeout(ctx, s.options.StartLimit)
	run.session, run.err = agent.Start(starting, options)
	cancel()
	close(run.started)
	if run.err != nil {
		return
	}
	select {
	case <-ctx.Done():
	case <-run.session.Done():
	}
	run.session.Close()
	run.transcript.finish()
}

// releaseIfIdle frees the memory of an agent that is not in use. The next message resumes it.
func (s *Service) releaseIfIdle(threadID string, run *agentRun) {
	s.report(s.with(threadID, func(l *liveThread) error {
		if l.agent == run && l.worker == nil {
			l.agent = nil
			run.stop()
		} else if l.agent == run {
			run.idle.Reset(s.options.IdleLimit)
		}
		return nil
	}))
}

func (s *Service) stopAgent(threadID string) {
	var run *agentRun
	s.report(s.with(threadID, func(l *liveThread) error {
		run, l.agent = l.agent, nil
		return nil
	}))
	run.end()
}

func (r *agentRun) end() {
	if r != nil {
		r.stop()
		<-r.ended
	}
}
