package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"porthole/app/engines"
	"porthole/app/errors/traces"
	"porthole/app/home"
	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/app/project/samedata"
	"porthole/app/workspace"
	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/replay"
)

// runServers are the servers of one `porthole run` or `porthole verify`. Typing that in a project is trusting it, as typing `make test` is.
type runServers struct {
	log io.Writer
	// withTraces has the servers send their spans here.
	withTraces bool

	starting sync.Once
	failure  error
	host     *workspace.Host
	site     *workspace.Site
}

// start starts the project's configured servers that are not up, unless the site that --base-url names is.
func (s *runServers) start(ctx context.Context, dir, named string) error {
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	options := devserver.Options{Progress: s.log}
	var receiver *traces.Receiver
	if s.withTraces {
		if receiver, err = traces.Listen(workspace.OTLPAddress); err != nil {
			return err
		}
		options.Env = func(_, server string) []string { return receiver.Env(server) }
	}
	s.host = newHost(dirs, options)
	s.host.Traces = receiver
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
		o.CheckSite = s.checkSite(named)
	}
}

// checkSite refuses another checkout's server, unless --base-url names it.
func (s *runServers) checkSite(named string) replay.SiteCheck {
	return func(ctx context.Context, origin string) error {
		if journeys.Origin(origin) == journeys.Origin(named) {
			return nil
		}
		return s.site.CheckSite(ctx, origin)
	}
}

// startWithBrowser starts a browser while the servers do, if they have not been started.
func (s *runServers) startWithBrowser(ctx context.Context, dir, named string, engine engines.Name) (*browserpane.Browser, error) {
	if _, err := currentSettings(); err != nil {
		return nil, err
	}
	started := make(chan error, 1)
	go func() {
		s.starting.Do(func() { s.failure = s.start(ctx, dir, named) })
		started <- s.failure
	}()
	browser, err := newBrowser(engine)
	if serversErr := <-started; err != nil {
		return nil, err
	} else if serversErr != nil {
		engines.Close(browser)
		return nil, serversErr
	}
	return browser, nil
}

// baseURL checks the value of --base-url, and gives it a scheme.
func baseURL(given string) (string, error) {
	if given != "" && !strings.Contains(given, "://") {
		given = "http://" + given
	}
	if given != "" && journeys.Origin(given) == "" {
		return "", fmt.Errorf("--base-url must be an address such as http://localhost:3000, not %q", given)
	}
	return given, nil
}
