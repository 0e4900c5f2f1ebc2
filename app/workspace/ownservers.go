package workspace

import (
	"context"
	"fmt"
	"sync"

	"porthole/app/project"
	"porthole/app/project/devserver"
)

// ownServers are those that a follower starts. They run only while it tests or walks the app, so that their ports are
// free for the person and the agent.
type ownServers struct {
	host *Host
	dir  string

	mu    sync.Mutex
	users int
}

// hold keeps what start starts until release is called.
func (s *ownServers) hold() (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.users++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.users--; s.users == 0 {
			s.host.Servers.Stop(s.dir)
		}
	}
}

// start starts the configured servers that are not running, if the person trusts their commands.
func (s *ownServers) start(ctx context.Context) error {
	servers := s.host.Servers
	plan, err := devserver.PlanFor(s.dir)
	if err != nil || plan.File != project.ConfigFile || len(servers.Startable(plan, servers.Sites(ctx, s.dir))) == 0 {
		return nil //nolint:nilerr // settings that cannot be read are reported by the checks
	}
	if len(s.host.Untrusted(s.dir, plan.Commands())) > 0 {
		return fmt.Errorf("their commands have not been trusted: run `porthole trust` in %s", s.dir)
	}
	return servers.Start(plan)
}

// ready is start for a walk, which waits for them.
func (s *ownServers) ready(ctx context.Context) error {
	if err := s.start(ctx); err != nil {
		return err
	}
	return s.host.Servers.Settle(ctx, s.dir)
}
