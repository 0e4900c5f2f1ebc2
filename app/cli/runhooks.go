package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"

	"porthole/app/devserver"
	"porthole/app/home"
	"porthole/app/project"
	"porthole/app/samedata"
	"porthole/journeys"
	"porthole/journeys/replay"
)

// runServers are the servers of one `porthole run`.
type runServers struct {
	*devserver.Manager
	named *string // by --base-url
	log   io.Writer
	dir   string
}

// start starts the project's configured servers that are not up. Typing `porthole run` in a project is trusting it,
// as typing `make test` is; each command is printed.
func (s *runServers) start(ctx context.Context, dir string) error {
	if s.dir = dir; *s.named != "" && devserver.Answers(ctx, *s.named) {
		return nil
	}
	return s.Ensure(ctx, dir)
}

func (s *runServers) stop(ctx context.Context) {
	s.CloseWhenUnused(ctx, s.dir, func() { fmt.Fprintln(s.log, "Keeping the servers up until another run has finished with them.") })
}

// assign gives each job its site.
func (s *runServers) assign(ctx context.Context, jobs []replay.Job) {
	refuse := devserver.SiteCheck(s.dir)
	var checked sync.Map
	check := func(ctx context.Context, origin string) error {
		if _, fine := checked.Load(origin); fine || origin == journeys.Origin(*s.named) {
			return nil
		}
		err := refuse(ctx, origin)
		if err == nil {
			checked.Store(origin, true)
		}
		return err
	}
	bases := map[string]string{}
	for i := range jobs {
		recorded := jobs[i].Plan.Journey.Origin
		if _, known := bases[recorded]; !known && *s.named == "" {
			bases[recorded] = s.BaseFor(ctx, s.dir, recorded, "")
		}
		jobs[i].Options.Base, jobs[i].Options.CheckSite = cmp.Or(*s.named, bases[recorded]), check
	}
	wrap := onSameData(s.dir, jobs[0].Options.Base, s.log)
	for i := range jobs {
		jobs[i].Options.Wrap = wrap
	}
}

// onSameData returns what surrounds each replay on the app at baseURL, and warns of data that an earlier one left.
func onSameData(dir, baseURL string, progress io.Writer) func(context.Context, func(context.Context) error) error {
	dirs, err := home.Find()
	if err != nil {
		return func(context.Context, func(context.Context) error) error { return err }
	}
	keeper := samedata.New(dirs.Data)
	for _, round := range keeper.Rounds() {
		if round.State == samedata.CutShort && round.Dir == project.RealPath(dir) {
			fmt.Fprintln(progress, "An earlier replay did not put this project's data back. Open Porthole to restore it.")
			break
		}
	}
	return func(ctx context.Context, run func(context.Context) error) error {
		return keeper.Round(ctx, dir, baseURL, samedata.Trusted, run)
	}
}
