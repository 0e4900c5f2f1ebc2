package afterturn

import (
	"context"
	"slices"
	"strings"

	"porthole/app/project"
	"porthole/journeys/replay"
	"porthole/journeys/verify"
)

// Evidence is how the app now differs from what it did before the turn.
type Evidence struct {
	Verdict  verify.Verdict   `json:"verdict"`
	Findings []Finding        `json:"findings,omitempty"`
	More     int              `json:"more,omitempty"`
	Skipped  []verify.Skipped `json:"skipped,omitempty"`
	Existing []string         `json:"existing,omitempty"`
	Notes    []string         `json:"notes,omitempty"`
}

// A Finding has the names of its pictures.
type Finding struct {
	verify.Finding
	BeforePicture string `json:"beforePicture,omitempty"`
	AfterPicture  string `json:"afterPicture,omitempty"`
	// Settled is "accepted" or "ignored" once the person has said so.
	Settled string `json:"settled,omitempty"`
}

// mostPictured bounds the findings of one turn whose pictures are kept.
const mostPictured = 10

// verifyApp comes before the journeys, whose writes would otherwise show as changes.
func (r *round) verifyApp(ctx context.Context) {
	if !r.Verify || !r.changed || r.blocked || r.halted || ctx.Err() != nil {
		return
	}
	config, _ := project.Load(r.options.Dir)
	added := slices.DeleteFunc(config.Verify.Ignore, func(i project.Ignored) bool { return slices.Contains(r.memory.Ignored, i) })
	if len(added) > 0 && r.memory.Tests != nil && r.options.Evidence.Refuse(added) == nil {
		r.card.show(Line{State: Warning, Text: "This turn told Porthole to ignore ", Code: added[0].Element, Detail: "That has no effect until you ignore it yourself."})
	}
	r.card.show(Line{State: Running, Text: "Comparing the app with how it was"})
	r.options.Errors.Notice()
	result := r.options.Evidence.AfterTurn(ctx, r.memory.Files)
	if ctx.Err() != nil {
		return
	}
	r.verified = result
	line := Line{Text: result.Headline(), Evidence: r.evidence(result)}
	switch result.Verdict {
	case verify.Broken:
		r.fail(line, r.brokenText(ctx, result), result.Findings[0].After...)
		return
	case verify.Same:
		line.State = Passed
	case verify.Changed:
		line.State = Changed
	default:
		line.State, line.Detail = Warning, strings.Join(result.Notes, " ")
		line.Evidence.Notes = nil
	}
	r.card.show(line)
}

func (r *round) evidence(result verify.Result) *Evidence {
	e := &Evidence{Verdict: result.Verdict, More: result.More, Skipped: result.Skipped, Existing: result.Existing, Notes: result.Notes}
	saved := map[string]string{}
	save := func(png []byte) string {
		if _, done := saved[string(png)]; !done && png != nil && r.options.SavePicture != nil && len(e.Findings) < mostPictured {
			saved[string(png)], _ = r.options.SavePicture(png)
		}
		return saved[string(png)]
	}
	for _, f := range result.Findings {
		e.Findings = append(e.Findings, Finding{Finding: f, BeforePicture: save(f.Before), AfterPicture: save(f.After)})
	}
	return e
}

// brokenText leaves out what has only changed, which is not for the agent to undo.
func (r *round) brokenText(ctx context.Context, result verify.Result) string {
	var causes []replay.Cause
	broken := verify.Result{Findings: slices.DeleteFunc(slices.Clone(result.Findings), func(f verify.Finding) bool { return f.Verdict != verify.Broken })}
	for _, f := range broken.Findings {
		if f.Cause != nil {
			causes = append(causes, *f.Cause)
		}
	}
	return "Porthole compared the app with how it was before, and this worked then:\n" + strings.Join(broken.Lines(10), "\n") + "\n" + r.explain(ctx, causes)
}
