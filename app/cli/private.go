package cli

import (
	"context"
	"errors"

	"porthole/app/devserver"
	"porthole/app/home"
	"porthole/app/project"
	"porthole/app/samedata"
	"porthole/app/version"
	"porthole/app/windowless"
	"porthole/browserpane"
	"porthole/gateway"
	"porthole/journeys/workbench"
)

// privateThread is a gateway on a windowless browser of its own.
type privateThread struct {
	*gateway.Thread
	page    *windowless.Private
	servers *devserver.Manager
	dirs    home.Dirs
	dir     string
}

func newPrivateThread(dirs home.Dirs, projectDir string) (*privateThread, error) {
	if _, err := windowless.Settings(); err != nil {
		return nil, cannotRun(err)
	}
	p := &privateThread{servers: devserver.New(devserver.Options{}), dirs: dirs, dir: projectDir}
	journeys := workbench.New(workbench.Config{Dir: projectDir, Base: p.baseURL, CheckSite: devserver.SiteCheck(projectDir), Wrap: p.onSameData})
	p.page = windowless.NewPrivate(windowless.IdleLimit, journeys.EndMending)
	var err error
	p.Thread, err = gateway.NewThread(gateway.Config{
		Version: version.Number, ProjectDir: projectDir, Browser: p.guard, Journeys: journeys,
		BaseURL: func(ctx context.Context) string { return p.baseURL(ctx, "") },
		Off: func() bool {
			current, err := windowless.Settings()
			return err != nil || current.GatewayOff
		},
	})
	return p, err
}

func (p *privateThread) close() {
	p.Thread.Close()
	p.page.Close()
	p.servers.Close()
}

func (p *privateThread) guard(ctx context.Context) (*browserpane.Guard, error) {
	current, err := windowless.Settings()
	if err != nil {
		return nil, err
	}
	browser, pane, err := p.page.Use(ctx)
	if err != nil {
		return nil, err
	}
	browser.SetAllowedHosts(current.AllowedHosts)
	return pane.Guard(), nil
}

// baseURL is the site that the browser shows if that is the project's app, else the project's own server, or "".
func (p *privateThread) baseURL(ctx context.Context, recorded string) string {
	return p.servers.BaseFor(ctx, p.dir, recorded, p.page.Address())
}

// onSameData runs only snapshot commands that the person has trusted in the app, since an agent could write them.
func (p *privateThread) onSameData(ctx context.Context, replay func(context.Context) error) error {
	allow := func(_ context.Context, commands []project.Command) error {
		if untrusted := project.NewTrust(p.dirs.Data).Untrusted(p.dir, commands); len(untrusted) > 0 {
			return errors.New("the project's data commands have not been trusted: replay a journey once in the Porthole window")
		}
		return nil
	}
	defer devserver.Hold(ctx, p.dir)()
	return samedata.New(p.dirs.Data).Round(ctx, p.dir, p.baseURL(ctx, ""), allow, replay)
}
