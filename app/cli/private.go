package cli

import (
	"cmp"

	"porthole/app/control"
	"porthole/app/engines"
	"porthole/app/home"
	"porthole/app/project/devserver"
	"porthole/app/settings"
	"porthole/app/workspace"
	"porthole/browserpane"
)

func newHost(dirs home.Dirs, servers devserver.Options) *workspace.Host {
	return workspace.NewHost(dirs, func() settings.Settings {
		current, err := currentSettings()
		// Settings that cannot be read may be the ones that switch the gateway off.
		current.GatewayOff = current.GatewayOff || err != nil
		return current
	}, servers)
}

// newPrivate returns a workspace on a windowless browser of its own, by default in the project's first engine.
func newPrivate(dirs home.Dirs, projectDir string, engine engines.Name) (*workspace.Private, error) {
	if _, err := currentSettings(); err != nil {
		return nil, cannotRun(err)
	}
	hooks := turnHostClient{control.Turns(dirs.Runtime, projectDir), projectDir}
	return newHost(dirs, devserver.Options{}).Private(projectDir, windowless(cmp.Or(engine, engines.First(projectDir))), workspace.IdleLimit, hooks)
}

func windowless(engine engines.Name) workspace.Browsers {
	browsers := workspace.Browsers{Engine: engine, New: func() (*browserpane.Browser, error) { return newBrowser(engine) }, Failure: engines.Failure}
	if engine != engines.WebKit {
		browsers.Failure = func() error { return nil } // a new browser brings a new process
	}
	return browsers
}

func newBrowser(engine engines.Name) (*browserpane.Browser, error) {
	current, err := currentSettings()
	if err != nil {
		return nil, err
	}
	return engines.NewBrowser(engine, current)
}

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
