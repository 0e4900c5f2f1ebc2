package workspace

import (
	"context"

	"porthole/app/errors/traces"
	"porthole/app/home"
	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/app/project/samedata"
	"porthole/app/settings"
	"porthole/journeys/replay"
)

// A Host holds what all the workspaces of one process share.
type Host struct {
	Dirs     home.Dirs
	Settings func() settings.Settings
	Servers  *devserver.Manager
	Data     samedata.Keeper
	Trust    project.Trust
	// Traces is nil outside the app.
	Traces *traces.Receiver

	guests guests
}

// NewHost returns a host that has started nothing.
func NewHost(dirs home.Dirs, current func() settings.Settings, servers devserver.Options) *Host {
	return &Host{Dirs: dirs, Settings: current, Servers: devserver.New(servers), Data: samedata.New(dirs.Data), Trust: project.NewTrust(dirs.Data)}
}

// A Site is the running app of one folder, as a replay sees it.
type Site struct {
	Dir       string
	CheckSite replay.SiteCheck

	host *Host
	// address gives that of the page that is shown, or "".
	address func() string
	allow   samedata.Allow
}

// Site returns the app in dir. allow decides whether the project's commands may run.
func (h *Host) Site(dir string, address func() string, allow samedata.Allow) *Site {
	return &Site{Dir: dir, CheckSite: devserver.SiteCheck(dir), host: h, address: address, allow: allow}
}

// Base returns the origin against which a journey runs that was recorded on the given one, or "" if there is none.
func (s *Site) Base(ctx context.Context, recorded string) string {
	return s.host.Servers.BaseFor(ctx, s.Dir, recorded, s.address())
}

// SameData does the work between a snapshot and a restore of the app's data.
func (s *Site) SameData(ctx context.Context, work func(context.Context) error) error {
	return s.SameDataAt(ctx, s.Base(ctx, ""), work)
}

// SameDataAt is SameData for a caller that knows the app's origin.
func (s *Site) SameDataAt(ctx context.Context, origin string, work func(context.Context) error) error {
	defer devserver.Hold(ctx, s.Dir)()
	return s.host.Data.Round(ctx, s.Dir, origin, s.allow, work)
}

// UndoRestore brings back the data that a restore displaced.
func (s *Site) UndoRestore(ctx context.Context, roundID string) error {
	return s.host.Data.Recover(ctx, roundID, s.allow)
}
