package cli

import (
	"porthole/app/control"
	"porthole/app/engines"
	"porthole/app/home"
	"porthole/app/project/devserver"
	"porthole/app/settings"
	"porthole/app/workspace"
)

func newHost(dirs home.Dirs, servers devserver.Options) *workspace.Host {
	return workspace.NewHost(dirs, func() settings.Settings {
		current, err := currentSettings()
		// Settings that cannot be read may be the ones that switch the gateway off.
		current.GatewayOff = current.GatewayOff || err != nil
		return current
	}, servers)
}

// newPrivate returns a workspace on a windowless browser of its own.
func newPrivate(dirs home.Dirs, projectDir string) (*workspace.Private, error) {
	if _, err := currentSettings(); err != nil {
		return nil, cannotRun(err)
	}
	hooks := turnHostClient{control.Turns(dirs.Runtime, projectDir), projectDir}
	return newHost(dirs, devserver.Options{}).Private(projectDir, windowless, workspace.IdleLimit, hooks)
}

var windowless = workspace.Browsers{New: engines.NewBrowser, Failure: engines.Failure}

// currentSettings reads them afresh, since the app may change them while a command runs.
func currentSettings() (settings.Settings, error) {
	dirs, err := home.Find()
	if err != nil {
		return settings.Settings{}, err
	}
	file, err := settings.Open(dirs.Config)
	if err != nil {
		return settings.Settings{}, err
	}
	return file.Get(), nil
}
