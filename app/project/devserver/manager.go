// Package devserver finds the HTTP servers that belong to a folder, and runs those that its project describes.
// It runs whatever it is given: asking the person whether to trust a command comes first, and is the caller's job.
package devserver

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"porthole/app/project"
)

// Options are all optional.
type Options struct {
	Env      func(dir, server string) []string // variables for a server; its own settings override them
	OnChange func(dir string)                  // a server of dir has changed its state; must not block
	Progress io.Writer                         // told of each command as it starts
}

// A Manager owns the servers that Porthole has started.
type Manager struct {
	options Options
	prober  *prober
	ctx     context.Context
	cancel  context.CancelFunc

	starting sync.Mutex // held while ports are chosen
	mu       sync.Mutex
	runs     map[string][]*run // by folder
}

// New returns a manager that has started nothing.
func New(options Options) *Manager {
	ctx, cancel := context.WithCancel(context.Background())
	return &Manager{
		options: options, ctx: ctx, cancel: cancel,
		prober: &prober{ctx: ctx, probes: map[string]*probe{}},
		runs:   map[string][]*run{},
	}
}

// Ensure starts the servers in the settings of dir that are not up, and waits until they are ready.
func (m *Manager) Ensure(ctx context.Context, dir string) error {
	plan, err := PlanFor(dir)
	if err != nil || plan.File != project.ConfigFile {
		return err
	}
	defer lockStart(ctx, dir)()
	if err := m.Start(plan); err != nil {
		return err
	}
	return m.Settle(ctx, dir)
}

// Start starts those of the plan's servers that are not running, and returns without waiting for them.
// A server whose port is another project's, and every server of a worktree, gets a port of its own.
func (m *Manager) Start(plan Plan) error {
	m.starting.Lock()
	defer m.starting.Unlock()
	if m.ctx.Err() != nil {
		return errors.New("Porthole is closing")
	}
	s := takeSurvey(plan.Dir)
	if s.err != nil {
		return s.err
	}
	earlier := m.runsOf(s.dir)
	var runs, fresh []*run
	var ports []string
	addressed, needed := false, false
	for _, server := range plan.Servers {
		r := &run{manager: m, dir: s.dir, server: server, address: server.URL, output: new(Output)}
		r.findAddress = plan.File != project.ConfigFile
		r.site = r.findAddress || server.URL != "" && !addressed
		addressed = addressed || server.URL != ""
		if i := slices.IndexFunc(earlier, func(e *run) bool { return e.continues(server) }); i >= 0 {
			r = earlier[i]
			runs, needed = append(runs, r), true
		} else if server.Command != "" && !m.runsAlready(s, server, earlier) {
			if err := m.choosePort(s, r, append(earlier, fresh...)); err != nil {
				return err
			}
			fresh, needed = append(fresh, r), needed || server.URL != ""
			runs = append(runs, r)
		}
		if port := explicitPort(r.status().URL); port != "" {
			ports = append(ports, server.PortVariable()+"="+port)
		}
	}
	if addressed && !needed {
		return nil // the person has started the app, so its workers are theirs too
	}
	stopAll(slices.DeleteFunc(earlier, func(r *run) bool { return slices.Contains(runs, r) }))
	for _, r := range fresh {
		r.start(ports)
	}
	m.mu.Lock()
	m.runs[s.dir] = runs
	m.mu.Unlock()
	m.changed(s.dir)
	return nil
}

// runsAlready reports whether someone else has started the server.
func (m *Manager) runsAlready(s survey, server project.Server, ours []*run) bool {
	l, listening := s.at(server.URL)
	if !listening || !s.speaksFor(server.URL) || slices.ContainsFunc(ours, func(r *run) bool { return r.holds(l) }) {
		return false
	}
	ctx, cancel := context.WithTimeout(m.ctx, 5*time.Second)
	defer cancel()
	return s.own(l) || Answers(ctx, server.URL)
}

// Settle restarts those of Porthole's servers for dir whose watched files have changed or that have crashed, and
// waits until all are ready. One that stays down gives a [*DownError].
func (m *Manager) Settle(ctx context.Context, dir string) error {
	runs := m.runsOf(dir)
	for _, r := range runs {
		r.refresh(true)
	}
	// One that has failed is reported at once: the others may be waiting for it.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make(chan error, len(runs))
	for _, r := range runs {
		go func() { results <- r.wait(ctx) }()
	}
	for range runs {
		if err := <-results; err != nil {
			return err
		}
	}
	return nil
}

// Status describes the servers that Porthole has started for dir.
func (m *Manager) Status(dir string) []Status {
	var list []Status
	for _, r := range m.runsOf(dir) {
		list = append(list, r.status())
	}
	return list
}

// Outputs returns what each of those servers has printed, by its name.
func (m *Manager) Outputs(dir string) map[string]*Output {
	outputs := map[string]*Output{}
	for _, r := range m.runsOf(dir) {
		outputs[r.server.Name] = r.output
	}
	return outputs
}

// Stop ends the servers that Porthole has started for dir.
func (m *Manager) Stop(dir string) {
	m.starting.Lock()
	defer m.starting.Unlock()
	dir = project.RealPath(dir)
	stopAll(m.runsOf(dir))
	m.mu.Lock()
	delete(m.runs, dir)
	m.mu.Unlock()
	m.changed(dir)
}

// Close ends every server that Porthole has started.
func (m *Manager) Close() {
	m.cancel()
	m.starting.Lock()
	defer m.starting.Unlock()
	m.mu.Lock()
	var all []*run
	for _, runs := range m.runs {
		all = append(all, runs...)
	}
	clear(m.runs)
	m.mu.Unlock()
	stopAll(all)
}

func stopAll(runs []*run) {
	var stopping sync.WaitGroup
	for _, r := range runs {
		stopping.Go(r.stop)
	}
	stopping.Wait()
}

func (m *Manager) runsOf(dir string) []*run {
	dir = project.RealPath(dir)
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.runs[dir])
}

func (m *Manager) changed(dir string) {
	if m.options.OnChange != nil {
		m.options.OnChange(dir)
	}
}
