package desktop

import (
	"context"
	"os"

	"porthole/app/core"
	"porthole/app/example"
)

// ServersAPI is a thread's dev servers, and the example shop.
type ServersAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &ServersAPI{s} }) }

// Overview describes the servers of a thread's folder.
func (s *ServersAPI) Overview(ctx context.Context, threadID string) (core.ServersOverview, error) {
	return s.app.ServersOf(ctx, threadID)
}

// Open shows a site in the thread's browser.
func (s *ServersAPI) Open(threadID, address string) error { return s.app.OpenSite(threadID, address) }

// Start starts the servers, or returns the commands that the person must trust first.
func (s *ServersAPI) Start(threadID string, trusted []string) ([]string, error) {
	return s.app.StartServers(threadID, trusted)
}

// Stop ends the servers that Porthole started.
func (s *ServersAPI) Stop(threadID string) error {
	thread, err := s.app.Threads.Get(threadID)
	if err == nil {
		s.app.Servers.Stop(thread.Folder)
	}
	return err
}

// Output returns the last that a server has printed.
func (s *ServersAPI) Output(threadID, name string) (string, error) {
	thread, err := s.app.Threads.Get(threadID)
	if output := s.app.Servers.Outputs(thread.Folder)[name]; err == nil && output != nil {
		return output.Tail(500), nil
	}
	return "", err
}

// Proxy describes the recording proxy.
func (s *ServersAPI) Proxy(threadID string) (core.RecordingProxy, error) {
	return s.app.RecordingProxyOf(threadID)
}

// SetProxy starts or stops the recording proxy.
func (s *ServersAPI) SetProxy(ctx context.Context, threadID string, on bool) error {
	return s.app.SetRecordingProxy(ctx, threadID, on)
}

// ExampleFolder suggests where to copy the example shop.
func (s *ServersAPI) ExampleFolder() (string, error) {
	home, err := os.UserHomeDir()
	return example.FreeFolder(home), err
}

// TryExample copies the example shop to dir, starts it and opens it.
func (s *ServersAPI) TryExample(dir string) error { return s.app.TryExample(dir) }
