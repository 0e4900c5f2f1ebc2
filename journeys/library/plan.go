package library

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"porthole/internal/jsonc"
	"porthole/journeys"
)

// maxPlannedSteps stops journeys that use each other many times over from multiplying without bound.
const maxPlannedSteps = 100_000

// A Plan is a journey together with every journey that it uses, read once and found consistent.
type Plan struct {
	Entry
	// Uses and Logins hold the plans that steps name, by the step's value. A login named by a placeholder is absent.
	Uses, Logins map[string]*Plan
	// Outputs are the names that the journey's steps produce.
	Outputs []string
	Gates   []Gate
	// Digest changes whenever this journey, or one that it relies on, does.
	Digest string
	// Checks is set if an expect could run.
	Checks bool

	size int
}

// A Gate is a step that waits for the person.
type Gate struct {
	// At is the step's position, which continues into groups and used journeys.
	At   string `json:"at"`
	Step string `json:"step"`
}

func (g Gate) String() string { return "step " + g.At + ", " + g.Step }

// Plan resolves what a journey uses, refusing cycles, and checks that every placeholder will have a value.
func (l Library) Plan(entry Entry) (*Plan, error) {
	return (&planner{library: l, done: map[string]*Plan{}}).plan(entry)
}

type planner struct {
	library Library
	entries []Entry
	done    map[string]*Plan
	open    []Entry
}

func (p *planner) plan(entry Entry) (*Plan, error) {
	if entry.Err != nil {
		return nil, entry.Err
	}
	if plan, ok := p.done[entry.File]; ok {
		return plan, nil
	}
	if i := slices.IndexFunc(p.open, func(e Entry) bool { return e.File == entry.File }); i >= 0 {
		var names []string
		for _, e := range p.open[i:] {
			names = append(names, e.Name)
		}
		return nil, fmt.Errorf("journeys cannot use each other in a cycle: %s → %s", strings.Join(names, " → "), entry.Name)
	}
	if len(p.open) >= jsonc.MaxDepth {
		return nil, fmt.Errorf("journeys use each other more than %d deep", jsonc.MaxDepth)
	}
	p.open = append(p.open, entry)
	defer func() { p.open = p.open[:len(p.open)-1] }()

	plan := &Plan{Entry: entry, Uses: map[string]*Plan{}, Logins: map[string]*Plan{}}
	plan.Digest = revision(entry.Journey.Format())
	for at, step := range journeys.Walk(entry.Journey.Steps) {
		if err := p.add(plan, at, step); err != nil {
			if _, located := errors.AsType[*jsonc.Error](err); located {
				return nil, err
			}
			return nil, jsonc.Errorf(entry.File, entry.Journey.Lines[at.String()], "step %s: %v", at, err)
		}
	}
	p.done[entry.File] = plan
	return plan, nil
}

func (p *planner) add(plan *Plan, at journeys.Position, step journeys.Step) error {
	if err := plan.checkNames(step); err != nil {
		return err
	}
	if step.Gate {
		plan.Gates = append(plan.Gates, Gate{at.String(), step.String()})
	}
	plan.size++
	plan.Checks = plan.Checks || step.Action == journeys.Expect
	plan.produce(step.As)

	inner, err := p.named(step)
	if inner == nil {
		return err
	}
	if plan.size += inner.size; plan.size > maxPlannedSteps {
		return fmt.Errorf("with all that it uses, the journey has more than %d steps", maxPlannedSteps)
	}
	if len(inner.Gates) > 0 && allowsFailure(plan.Journey.Steps, at) {
		return fmt.Errorf("allowFailure is refused here, since %q has a gated step", inner.Name)
	}
	for _, gate := range inner.Gates {
		plan.Gates = append(plan.Gates, Gate{at.String() + "." + gate.At, gate.Step})
	}
	plan.Digest = revision([]byte(plan.Digest + inner.Digest))
	if step.Action == journeys.Login {
		plan.Logins[step.Val()] = inner
		return nil
	}
	plan.Uses[step.Val()] = inner
	plan.Checks = plan.Checks || inner.Checks
	plan.produce(inner.Outputs...)
	return inner.CheckParams(step.Params)
}

// named plans the journey or login that a step names, if it names one without a placeholder.
func (p *planner) named(step journeys.Step) (*Plan, error) {
	var entry Entry
	var err error
	switch {
	case step.Action == journeys.Use:
		if p.entries == nil {
			p.entries = p.library.List()
		}
		entry, err = find("journey", step.Val(), p.entries)
	case step.Action == journeys.Login && !strings.Contains(step.Val(), "{{"):
		entry, err = p.library.FindLogin(step.Val())
	default:
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return p.plan(entry)
}

// allowsFailure reports whether the step at a position, or a group around it, may fail.
func allowsFailure(steps []journeys.Step, at journeys.Position) bool {
	step := steps[at[0]-1]
	return step.AllowFailure || len(at) > 1 && allowsFailure(step.Steps, at[1:])
}

func (p *Plan) produce(names ...string) {
	for _, name := range names {
		if name != "" && !slices.Contains(p.Outputs, name) {
			p.Outputs = append(p.Outputs, name)
		}
	}
}

func (p *Plan) checkNames(step journeys.Step) error {
	values := map[string]string{journeys.Unique: "?"}
	for _, name := range slices.AppendSeq(slices.Clone(p.Outputs), maps.Keys(p.Journey.Params)) {
		values[name] = "?"
	}
	_, err := step.Expand(values)
	if _, blank := errors.AsType[*journeys.BlankError](err); blank {
		return nil // skipIfEmpty decides that during the run
	}
	return err
}

// CheckParams refuses a parameter that the journey does not declare.
func (p *Plan) CheckParams(params map[string]string) error {
	declared := slices.Sorted(maps.Keys(p.Journey.Params))
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if !slices.Contains(declared, name) {
			return fmt.Errorf("unknown parameter %q for %q%s", name, p.Name, cmp.Or(jsonc.Suggest(name, declared), "; it takes none"))
		}
	}
	return nil
}

// Credentials lists the secrets and codes that a run may need, each once.
func (p *Plan) Credentials() []journeys.Credential {
	var all []journeys.Credential
	for _, step := range journeys.Walk(p.Journey.Steps) {
		needed := step.Credentials()
		if inner := p.Inner(step); inner != nil {
			needed = inner.Credentials()
		}
		for _, credential := range needed {
			if !slices.Contains(all, credential) {
				all = append(all, credential)
			}
		}
	}
	return all
}

// Inner is the plan that a use or login step names without a placeholder, or nil.
func (p *Plan) Inner(step journeys.Step) *Plan {
	switch step.Action {
	case journeys.Use:
		return p.Uses[step.Val()]
	case journeys.Login:
		return p.Logins[step.Val()]
	}
	return nil
}

// Secrets names the stored secrets among the Credentials.
func (p *Plan) Secrets() []string {
	var names []string
	for _, credential := range p.Credentials() {
		if credential.Kind != journeys.Ask && !slices.Contains(names, credential.Name) {
			names = append(names, credential.Name)
		}
	}
	return names
}
