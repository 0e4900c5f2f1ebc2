package cli

import (
	"porthole/app/home"
	"porthole/app/project/devserver"
	"porthole/app/settings"
	"porthole/app/windowless"
	"porthole/app/workspace"
)

func newHost(dirs home.Dirs, servers devserver.Options) *workspace.Host {
	return workspace.NewHost(dirs, func() settings.Settings {
		current, err := windowless.Settings()
		// Settings that cannot be read may be the ones that switch the gateway off.
		current.GatewayOff = current.GatewayOff || err != nil
		return current
	}, servers)
}

// newPrivate returns a workspace on a windowless browser of its own.
func newPrivate(dirs home.Dirs, projectDir string) (*workspace.Private, error) {
	if _, err := windowless.Settings(); err != nil {
		return nil, cannotRun(err)
	}
	browsers := workspace.Browsers{New: windowless.NewBrowser, Failure: windowless.Failure}
	return newHost(dirs, devserver.Options{}).Private(projectDir, browsers, workspace.IdleLimit)
}
