package devserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"time"

	"porthole/app/project"
	"porthole/internal/ports"
	"porthole/internal/process"
)

// A State is where a server that Porthole started stands.
type State string

// The states of a server.
const (
	Starting State = "starting"
	Ready    State = "ready"
	Down     State = "down"
)

// Status describes a server that Porthole started.
type Status struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	URL     string `json:"url"`
	Site    bool   `json:"site"` // it is the one that a browser should open
	State   State  `json:"state"`
	Problem string `json:"problem"` // why it is down
}

// A DownError says that a server did not come up.
type DownError struct {
	Name, Reason string
	Output       string // the last that it printed
	// Untrusted is set if it was not even tried, because its command is one that the person has not seen.
	Untrusted bool
}

func (e *DownError) Error() string {
	if e.Output == "" {
		return fmt.Sprintf("server %s %s", e.Name, e.Reason)
	}
	return fmt.Sprintf("server %s %s:\n%s", e.Name, e.Reason, Redact(e.Output))
}

const (
	defaultTimeout = 2 * time.Minute
	watchInterval  = time.Second
	// crashLines is how much output explains a server that is down. A stack trace must fit.
	crashLines = 60
	notTrusted = "could not start: its script in package.json has changed; start it again to trust the new one"
)

// A run is one server from the moment that the person starts it, through its restarts, until it is stopped.
type run struct {
	manager     *Manager
	dir         string
	server      project.Server
	site        bool
	findAddress bool // the command may not heed PORT, so see where it listens
	output      *Output

	ctx     context.Context
	cancel  context.CancelFunc
	env     []string
	trusted []project.Command

	restarting sync.Mutex
	watched    project.Tree

	mu      sync.Mutex
	address string
	current *attempt
}

// An attempt is one process of a run.
type attempt struct {
	process *process.Process // nil if it could not start
	cancel  context.CancelFunc
	settled chan struct{} // closed once it is no longer starting
	ended   chan struct{}
	state   State
	problem string
}

func (r *run) start(portVariables []string) {
	r.ctx, r.cancel = context.WithCancel(r.manager.ctx)
	r.trusted = r.commands()
	r.env = append([]string{"BROWSER=none", "PYTHONUNBUFFERED=1"}, portVariables...)
	if port := explicitPort(r.address); port != "" {
		r.env = append(r.env, "PORT="+port)
	}
	if extra := r.manager.options.Env; extra != nil {
		r.env = append(r.env, extra(r.dir, r.server.Name)...)
	}
	r.env = append(r.env, r.server.Variables()...)
	r.refresh(false)
	if len(r.server.Watch) > 0 {
		go r.watch()
	}
}

func (r *run) commands() []project.Command {
	return project.ServerCommands(r.dir, []project.Server{r.server})
}

func (r *run) watch() {
	tick := time.NewTicker(watchInterval)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
			r.refresh(false)
		case <-r.ctx.Done():
			return
		}
	}
}

// refresh starts the server anew if its watched files have changed, or if it has ended and is to be revived.
func (r *run) refresh(revive bool) {
	r.restartIf(func() bool { return revive && r.status().State == Down })
}

// restartIf starts the server anew if its watched files have changed, or if it is needed for another reason.
func (r *run) restartIf(needed func() bool) {
	r.restarting.Lock()
	defer r.restarting.Unlock()
	old := r.attempt()
	watched := project.Stat(r.dir, project.Match(r.dir, r.server.Watch))
	if r.ctx.Err() != nil || old != nil && len(watched.Changes(r.watched)) == 0 && !needed() {
		return
	}
	r.watched = watched
	ctx, cancel := context.WithCancel(r.ctx)
	next := &attempt{cancel: cancel, settled: make(chan struct{}), ended: make(chan struct{}), state: Starting}
	r.update(func() { r.current = next })
	if old != nil {
		old.cancel()
		<-old.ended
	}
	go r.supervise(ctx, next)
}

func (r *run) supervise(ctx context.Context, a *attempt) {
	defer close(a.ended)
	settle := sync.OnceFunc(func() { close(a.settled) })
	report := func(state State, problem string) {
		r.update(func() { a.state, a.problem = state, problem })
		settle()
	}
	if !reflect.DeepEqual(r.commands(), r.trusted) {
		report(Down, notTrusted)
		return
	}
	p, err := r.launch()
	if err != nil {
		report(Down, "could not start: "+err.Error())
		return
	}
	defer p.Stop()
	r.update(func() { a.process = p })

	// A command that succeeds may have left its server to Docker or systemd; one that fails has not.
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	go func() {
		if err := p.Wait(); err != nil || r.findAddress {
			fail(fmt.Errorf("ended with %w", cmp.Or(err, errors.New("exit status 0"))))
		}
	}()
	limit := cmp.Or(time.Duration(r.server.Timeout)*time.Millisecond, defaultTimeout)
	late := time.AfterFunc(limit, func() {
		report(Down, fmt.Sprintf("did not answer at %s within %v", cmp.Or(r.status().URL, "any port"), limit))
	})
	ready := poll(ctx, func() bool { return r.answers(ctx) })
	late.Stop()
	if ready {
		report(Ready, "")
	}
	<-ctx.Done()
	if cause := context.Cause(ctx); errors.Is(cause, context.Canceled) {
		report(Down, "was stopped")
	} else {
		report(Down, cause.Error())
	}
}

func (r *run) launch() (*process.Process, error) {
	fmt.Fprintf(r.output, "$ %s\n", r.server.Command)
	if progress := r.manager.options.Progress; progress != nil {
		fmt.Fprintf(progress, "Starting %s: %s\n", r.server.Name, Redact(r.server.Command))
	}
	cmd := process.Shell(filepath.Join(r.dir, r.server.Dir), r.server.Command)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Environ(), r.env...), r.output, r.output
	return process.Start(cmd)
}

func (r *run) answers(ctx context.Context) bool {
	address := r.status().URL
	if !r.findAddress {
		return address == "" || Answers(ctx, address)
	}
	members := r.attempt().process.Members()
	var s survey
	s.listeners, _ = ports.Listening() // Start has seen that this works
	if _, listening := s.at(address); listening && Answers(ctx, address) {
		return true
	}
	var best page
	for _, l := range s.listeners {
		if !slices.Contains(members, l.PID) {
			continue
		}
		// Debuggers listen too, and answer 400 without HTML.
		found := r.manager.prober.look(ctx, l.ID, "http://"+s.host(l), "https://"+s.host(l))
		if up(found.status) && found.status != 400 && (best.status == 0 || found.isHTML && !best.isHTML) {
			best = found
		}
	}
	if best.status != 0 {
		r.update(func() { r.address = moved(address, best.origin) })
	}
	return best.status != 0
}

// moved returns address with the scheme and port of origin.
func moved(address, origin string) string {
	u, _ := url.Parse(address)
	to, _ := url.Parse(origin)
	if address == "" || to.Hostname() != "localhost" {
		return origin
	}
	u.Scheme, u.Host = to.Scheme, net.JoinHostPort(u.Hostname(), to.Port())
	return u.String()
}

// wait returns once the server is ready or down, following it through restarts.
func (r *run) wait(ctx context.Context) error {
	for {
		a := r.attempt()
		select {
		case <-a.settled:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		switch status := r.status(); {
		case a != r.attempt():
		case status.State == Down:
			return &DownError{Name: strconv.Quote(status.Name), Reason: status.Problem, Output: r.output.Tail(crashLines), Untrusted: status.Problem == notTrusted}
		default:
			return nil
		}
	}
}

func (r *run) stop() {
	r.cancel()
	r.restarting.Lock()
	defer r.restarting.Unlock()
	if a := r.attempt(); a != nil {
		<-a.ended
	}
}

// continues reports whether the run is alive and still what server describes.
func (r *run) continues(server project.Server) bool {
	return reflect.DeepEqual(r.server, server) && r.status().State != Down && reflect.DeepEqual(r.commands(), r.trusted)
}

// holds reports whether the socket is one of the run's.
func (r *run) holds(l ports.Listener) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.current != nil && r.current.process != nil && slices.Contains(r.current.process.Members(), l.PID)
}

func (r *run) attempt() *attempt {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.current
}

func (r *run) update(change func()) {
	r.mu.Lock()
	change()
	r.mu.Unlock()
	r.manager.changed(r.dir)
}

func (r *run) status() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	status := Status{Name: r.server.Name, Command: r.server.Command, URL: r.address, Site: r.site, State: Starting}
	if r.current != nil {
		status.State, status.Problem = r.current.state, r.current.problem
	}
	return status
}
