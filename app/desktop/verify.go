package desktop

import (
	"context"

	"porthole/app/workspace"
)

// VerifyAPI is the comparing of an app with how it was: its switch, its findings and its remembered flows.
type VerifyAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &VerifyAPI{s} }) }

// State returns what verify is doing.
func (v *VerifyAPI) State(t *workspace.Thread) workspace.VerifyState { return t.VerifyState() }

// HasSite reports whether there is anything to walk.
func (v *VerifyAPI) HasSite(ctx context.Context, t *workspace.Thread) bool { return t.CanVerify(ctx) }

// SetEnabled gives the answer for a thread's project.
func (v *VerifyAPI) SetEnabled(t *workspace.Thread, on bool) error { return t.SetVerifies(on) }

// Show replays a finding in the thread's browser.
func (v *VerifyAPI) Show(t *workspace.Thread, at workspace.FindingAt) error { return t.Show(at) }

// EndShowing brings back the thread's own pages.
func (v *VerifyAPI) EndShowing(t *workspace.Thread) { t.EndShowing() }

// Send gives a finding to the agent.
func (v *VerifyAPI) Send(t *workspace.Thread, at workspace.FindingAt) error { return t.SendFinding(at) }

// Accept says that a finding was meant.
func (v *VerifyAPI) Accept(t *workspace.Thread, at workspace.FindingAt) error { return t.Accept(at) }

// Ignore says that a finding is a false alarm.
func (v *VerifyAPI) Ignore(t *workspace.Thread, at workspace.FindingAt) error { return t.Ignore(at) }

// Flows lists the remembered flows.
func (v *VerifyAPI) Flows(t *workspace.Thread) []workspace.RememberedFlow { return t.Flows() }

// ForgetFlow takes one off the list.
func (v *VerifyAPI) ForgetFlow(t *workspace.Thread, id string) error { return t.ForgetFlow(id) }

// SaveFlow makes one a journey.
func (v *VerifyAPI) SaveFlow(t *workspace.Thread, id, name, expect string) (string, error) {
	return t.SaveFlow(id, name, expect)
}
