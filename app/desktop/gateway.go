package desktop

import (
	"slices"

	"porthole/app/settings"
	"porthole/app/store"
	"porthole/app/threads/terminal/clients"
	"porthole/app/workspace"
)

// GatewayAPI is the person's say over what agents do in the browser.
type GatewayAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &GatewayAPI{s} }) }

// Status says what the agent may do in a thread.
func (g *GatewayAPI) Status(t *workspace.Thread) workspace.Access { return t.Access() }

// TakeOver withdraws what the agent was allowed, and stops it before its next step.
func (g *GatewayAPI) TakeOver(t *workspace.Thread) error { return t.TakeOver() }

// AllowScripts gives a thread's agent browser_eval, or takes it away. It lasts until Porthole quits.
func (g *GatewayAPI) AllowScripts(t *workspace.Thread, on bool) { t.Gateway.AllowScripts(on) }

// Audit returns a thread's latest calls, newest first.
func (g *GatewayAPI) Audit(threadID string, limit int) ([]store.AuditEntry, error) {
	return g.app.Store.Audit(threadID, limit)
}

// Security holds the settings that bound every agent.
type Security struct {
	GatewayOn bool     `json:"gatewayOn"`
	Hosts     []string `json:"hosts"`
}

// Security returns the current settings.
func (g *GatewayAPI) Security() Security {
	current := g.app.Settings.Get()
	return Security{GatewayOn: !current.GatewayOff, Hosts: current.AllowedHosts}
}

// SwitchOn lets agents use the browser, or refuses them all.
func (g *GatewayAPI) SwitchOn(on bool) error {
	return g.app.Settings.Update(func(s *settings.Settings) { s.GatewayOff = !on })
}

// RemoveHost undoes [BrowserAPI.AllowHost].
func (g *GatewayAPI) RemoveHost(host string) error {
	return g.app.Settings.Update(func(s *settings.Settings) {
		s.AllowedHosts = slices.DeleteFunc(s.AllowedHosts, func(allowed string) bool { return allowed == host })
	})
}

// Recipes gives the lines that connect an outside agent to this Porthole.
func (g *GatewayAPI) Recipes() []clients.Recipe { return clients.Recipes(clients.Command()) }
