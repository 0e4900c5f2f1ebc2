package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"porthole/app/home"
	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/app/project/samedata"
	"porthole/app/workspace"
	"porthole/journeys"
	"porthole/journeys/replay"
)

// runServers are the servers of one `porthole run`. Typing that in a project is trusting it, as typing `make test` is.
type runServers struct {
	log  io.Writer
	host *workspace.Host
	site *workspace.Site
}

// start starts the project's configured servers that are not up, unless the site that --base-url names is.
func (s *runServers) start(ctx context.Context, dir, named string) error {
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	s.host = newHost(dirs, devserver.Options{Progress: s.log})
	s.site = s.host.Site(dir, func() string { return "" }, samedata.Trusted)
	for _, round := range s.host.Data.Rounds() {
		if round.State == samedata.CutShort && round.Dir == project.RealPath(dir) {
			fmt.Fprintln(s.log, "An earlier replay did not put this project's data back. Open Porthole to restore it.")
			break
		}
	}
	if named != "" && devserver.Answers(ctx, named) {
		return nil
	}
	return s.host.Servers.Ensure(ctx, dir)
}

func (s *runServers) stop(ctx context.Context) {
	if s.host != nil {
		s.host.Servers.CloseWhenUnused(ctx, s.site.Dir, func() { fmt.Fprintln(s.log, "Keeping the servers up until another run has finished with them.") })
	}
}

// assign gives each job its site.
func (s *runServers) assign(ctx context.Context, jobs []replay.Job, named string) {
	bases := map[string]string{}
	for i := range jobs {
		o, recorded := &jobs[i].Options, jobs[i].Plan.Journey.Origin
		if _, known := bases[recorded]; !known && named == "" {
			bases[recorded] = s.site.Base(ctx, recorded)
		}
		o.Base = cmp.Or(named, bases[recorded])
		o.Wrap = func(ctx context.Context, run func(context.Context) error) error {
			return s.site.SameDataAt(ctx, o.Base, run)
		}
		o.CheckSite = func(ctx context.Context, origin string) error {
			if origin == journeys.Origin(named) {
				return nil
			}
			return s.site.CheckSite(ctx, origin)
		}
	}
}
