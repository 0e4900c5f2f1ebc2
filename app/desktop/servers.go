package desktop

import (
	"context"

	"porthole/app/workspace"
	"porthole/app/workspace/panes"
)

// ServersAPI is a thread's dev servers, and the example shop.
type ServersAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &ServersAPI{s} }) }

// Overview describes the servers of a thread's folder.
func (s *ServersAPI) Overview(ctx context.Context, t *workspace.Thread) workspace.ServersOverview {
	return t.Servers(ctx)
}

// Open shows a site in the thread's browser.
func (s *ServersAPI) Open(p *panes.Pane, address string) error { return p.Navigate(address) }

// Start starts the servers, or returns the commands that the person must trust first.
func (s *ServersAPI) Start(t *workspace.Thread, trusted []string) ([]string, error) {
	return t.StartServers(trusted)
}

// Stop ends the servers that Porthole started.
func (s *ServersAPI) Stop(t *workspace.Thread) { s.app.Shared.Servers.Stop(t.Dir) }

// Output returns the last that a server has printed.
func (s *ServersAPI) Output(t *workspace.Thread, name string) string {
	if output := s.app.Shared.Servers.Outputs(t.Dir)[name]; output != nil {
		return output.Tail(500)
	}
	return ""
}

// Proxy describes the recording proxy.
func (s *ServersAPI) Proxy(t *workspace.Thread) workspace.RecordingProxy { return t.RecordingProxy() }

// SetProxy starts or stops the recording proxy.
func (s *ServersAPI) SetProxy(ctx context.Context, t *workspace.Thread, on bool) error {
	return t.SetRecordingProxy(ctx, on)
}
