package verify

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"porthole/internal/files"
	"porthole/journeys"
	"porthole/journeys/draft"
)

const (
	// MaxFlows bounds the flows that a project remembers. The oldest go first.
	MaxFlows = 20
	// A flow ends at the first open after flowLength steps, and at maxFlowLength in any case.
	flowLength    = 20
	maxFlowLength = 60
	keptSessions  = 50
)

// Memory is a project's remembered flows. Each browser session has a file of its own, so processes need no lock.
type Memory struct{ Dir string }

// FlowsOf cuts what was done in one browser into flows. Each begins on a page, and with the sign-in that came before it.
func FlowsOf(done draft.Draft) (flows []Flow) {
	origin := mostUsed(done.Items)
	var steps, signIn []Step
	viewport, asked := "", false
	end := func() {
		if slices.ContainsFunc(steps, func(s Step) bool { return s.Do.Action != journeys.Open }) {
			flows = append(flows, rememberedFlow(steps, viewport))
		} else {
			for _, step := range steps {
				flows = append(flows, pageFlow(step.Do.URL, false))
			}
		}
		if found := signInOf(steps); found != nil {
			signIn = found
		}
		steps, viewport = slices.Clone(signIn), ""
	}
	for i, item := range done.Items {
		step, opens := item.Step, item.Step.Action == journeys.Open
		if opens {
			step.URL = journeys.Relative(step.URL, origin)
		}
		if opens && len(steps) >= flowLength {
			end()
		}
		// A step is not kept if it does nothing to the app, or may not find its target again.
		if step.IsCheck() || step.Action == journeys.Extract || done.Needless(i) || len(steps) >= maxFlowLength {
			continue
		}
		if len(steps) == 0 && !opens && step.Action != journeys.Login && step.Action != journeys.Use {
			if journeys.Origin(item.Page) == "" {
				continue
			}
			steps = append(steps, opening(journeys.Relative(item.Page, origin)))
		}
		viewport = cmp.Or(viewport, item.Viewport)
		effect := done.Effect(i)
		// What only asks "Are you sure?" passes its gate on to the step that answers.
		gated := step.Gate || done.Risky(i) || asked && !opens
		asked = gated && !effect.Writes && (!asked || step.Action != journeys.Click)
		step.Gate, step.Note, step.Timeout = false, "", 0
		kept := Step{Do: step, Answer: item.Answer, Writes: effect.Writes || step.Action == journeys.Use, Gated: gated && effect.Requests}
		if !opens && journeys.Origin(item.Page) != "" {
			kept.Page = journeys.Relative(item.Page, origin)
		}
		steps = append(withoutFailedSignIn(steps, kept), kept)
	}
	end()
	for i := range flows {
		flows[i].Origin = origin
	}
	return flows
}

// withoutFailedSignIn drops the last step if it sent a password, and next corrects a field of the same form. Only the
// last password is known, so that try would succeed when it is repeated.
func withoutFailedSignIn(steps []Step, next Step) []Step {
	last := len(steps) - 1
	if last < 0 || next.Do.Action != journeys.Fill || steps[last].Do.Action != journeys.Click && steps[last].Do.Action != journeys.Press {
		return steps
	}
	secret, again := false, false
	for i := last; i >= 0 && steps[i].Page == next.Page && (i == last || steps[i].Do.Action != journeys.Click); i-- {
		_, isSecret := steps[i].Do.Credential()
		secret, again = secret || isSecret, again || steps[i].Do.Action == journeys.Fill && steps[i].Do.Target.String() == next.Do.Target.String()
	}
	if secret && again {
		return steps[:last]
	}
	return steps
}

// mostUsed is the app's origin: a session may well begin in a mail catcher.
func mostUsed(items []draft.Item) (origin string) {
	count := map[string]int{}
	for _, item := range items {
		if at := cmp.Or(journeys.Origin(item.Step.URL), journeys.Origin(item.Page)); at != "" {
			if count[at]++; count[at] > count[origin] {
				origin = at
			}
		}
	}
	return origin
}

// Keep replaces the flows of one session.
func (m Memory) Keep(session string, flows []Flow) error {
	data, _ := json.Marshal(flows)
	if err := os.MkdirAll(m.Dir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(m.Dir, session+".json")
	if _, err := os.Stat(path); err != nil {
		sessions := m.sessions()
		for _, old := range sessions[min(keptSessions-1, len(sessions)):] {
			_ = os.Remove(old) // another process may have been quicker
		}
	}
	return files.WritePrivate(path, data)
}

// State changes whenever the flows do.
func (m Memory) State() string {
	info, err := os.Stat(m.Dir)
	if err != nil {
		return ""
	}
	return info.ModTime().String()
}

// sessions lists their files, the newest first.
func (m Memory) sessions() []string {
	entries, _ := os.ReadDir(m.Dir)
	written := map[string]time.Time{}
	var paths []string
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), ".json") {
			path := filepath.Join(m.Dir, entry.Name())
			paths, written[path] = append(paths, path), info.ModTime()
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return written[b].Compare(written[a]) })
	return paths
}

func (m Memory) forgotten(id string) string { return filepath.Join(m.Dir, digest(id)+".forgotten") }

// Flows lists the flows, the newest first, without those that another one begins with. A damaged file is removed, and
// named in the error.
func (m Memory) Flows() (flows []Flow, damage error) {
	var all []Flow
	for _, path := range m.sessions() {
		var session []Flow
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, &session)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			damage = errors.Join(damage, fmt.Errorf("the remembered flows in %s were damaged, and are forgotten", path), os.Remove(path))
		}
		slices.Reverse(session)
		all = append(all, slices.DeleteFunc(session, func(f Flow) bool { return len(f.Steps) == 0 })...)
	}
	count := map[Kind]int{}
	for i, flow := range all {
		repeats := func(other Flow) bool {
			return len(other.Steps) > len(flow.Steps) && flow.Kind == Remembered && digest(other.Steps[:len(flow.Steps)]) == flow.ID
		}
		first := slices.IndexFunc(all, func(other Flow) bool { return other.ID == flow.ID })
		if first == i && !m.Forgot(flow.ID) && count[flow.Kind] < MaxFlows && !slices.ContainsFunc(all, repeats) {
			flows = append(flows, flow)
			count[flow.Kind]++
		}
	}
	return flows, damage
}

// Find returns the flow with an id.
func (m Memory) Find(id string) (Flow, error) {
	flows, _ := m.Flows()
	if i := slices.IndexFunc(flows, func(f Flow) bool { return f.ID == id }); i >= 0 {
		return flows[i], nil
	}
	return Flow{}, fmt.Errorf("no flow %q is remembered; `porthole flow list` gives the ids", id)
}

// Forget takes a flow off the list for good.
func (m Memory) Forget(id string) error {
	if _, err := m.Find(id); err != nil {
		return err
	}
	return os.WriteFile(m.forgotten(id), nil, 0o600)
}

// Forgot reports whether the person has taken a flow off the list.
func (m Memory) Forgot(id string) bool {
	_, err := os.Stat(m.forgotten(id))
	return err == nil
}
