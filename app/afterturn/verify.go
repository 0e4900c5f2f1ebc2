package afterturn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"porthole/app/project"
	"porthole/internal/text"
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
	// WantsData is set if more could be walked were the app's data put back.
	WantsData bool `json:"wantsData,omitempty"`
	// Postponed is set if someone's use of the app ended the walk.
	Postponed bool `json:"postponed,omitempty"`
}

// ErrInUse is the cause with which a walk ends when someone uses the app.
var ErrInUse = errors.New("the app is being used")

// A Choice is what the person has made of a finding.
type Choice string

// The choices.
const (
	Accepted Choice = "accepted"
	Ignored  Choice = "ignored"
	Sent     Choice = "sent"
)

// A Finding has the names of its pictures.
type Finding struct {
	verify.Finding
	BeforePicture string `json:"beforePicture,omitempty"`
	AfterPicture  string `json:"afterPicture,omitempty"`
	Choice        Choice `json:"choice,omitempty"`
}

// Finding returns the card's finding with a key, or nil.
func (r Results) Finding(key string) *Finding {
	for _, line := range r.Lines {
		if e := line.Evidence; e != nil {
			if i := slices.IndexFunc(e.Findings, func(f Finding) bool { return f.Key == key }); i >= 0 {
				return &e.Findings[i]
			}
		}
	}
	return nil
}

// KeepChoices copies what the person chose on an earlier copy of the card.
func (r Results) KeepChoices(earlier Results) {
	for _, line := range r.Lines {
		for i := 0; line.Evidence != nil && i < len(line.Evidence.Findings); i++ {
			if f := earlier.Finding(line.Evidence.Findings[i].Key); f != nil {
				line.Evidence.Findings[i].Choice = f.Choice
			}
		}
	}
}

// IsFirstLook reports whether a line lists the faults of an app that had no baseline. The turn may well have made them.
func (l Line) IsFirstLook() bool {
	return l.Evidence != nil && l.Evidence.Verdict == verify.Unknown && len(l.Evidence.Existing) > 0
}

// Postponed is the index of the line whose comparison has yet to be made, or -1.
func (r Results) Postponed() int {
	return slices.IndexFunc(r.Lines, func(l Line) bool { return l.Evidence != nil && l.Evidence.Postponed })
}

// PersonIgnores keeps what the person ignores during a turn from being taken for the agent's doing.
func (r *Runner) PersonIgnores(ignored project.Ignored) {
	r.note(func(b *backlog) { b.Ignored = append(slices.Clip(b.Ignored), ignored) })
}

// mostPictured bounds the findings of one turn whose pictures are kept.
const mostPictured = 10

// verifyApp comes before the journeys, whose writes would otherwise show as changes.
func (r *round) verifyApp(ctx context.Context) {
	if !r.Verify || !r.changed || r.blocked || r.halted || ctx.Err() != nil {
		return
	}
	config, _ := project.Load(r.options.Dir)
	known := r.remember(func(*memory) {}).Ignored
	added := slices.DeleteFunc(config.Verify.Ignore, func(i project.Ignored) bool { return slices.Contains(known, i) })
	if len(added) > 0 && r.memory.Tests != nil && r.options.Evidence.Refuse(added) == nil {
		r.card.show(Line{State: Warning, Text: "This turn told Porthole to ignore ", Code: added[0].Element, Detail: "That has no effect until you ignore it yourself."})
	}
	r.card.show(Line{State: Running, Text: "Comparing the app with how it was"})
	var own *replay.Cause
	var doubt string
	if r.options.Reload != nil {
		own, doubt = r.options.Reload(ctx)
	}
	r.options.Errors.Notice()
	result := r.options.Evidence.AfterTurn(ctx, r.memory.Files)
	if ctx.Err() != nil && result.Verdict == verify.Unknown {
		r.card.show(NotCompared)
		return
	}
	r.verified = result
	r.note(func(b *backlog) {
		if b.Unreached = ""; result.Coverage.Missed() && result.Verdict != verify.Broken { // a failure carries it
			b.Unreached = "Porthole walked the app after your last turn: " + result.Coverage.String() + " Try those parts with the browser tools."
		}
	})
	r.showVerdicts(ctx, result, own, doubt)
}

// showVerdicts puts a walk's results on the card, with the open page's fault, if there is one.
func (r *round) showVerdicts(ctx context.Context, result verify.Result, own *replay.Cause, doubt string) {
	type verdict struct {
		line Line
		// told is for the agent, if the line is a failure.
		told    string
		picture []byte
	}
	var verdicts []verdict
	for part := &result; part != nil; part = part.Rest {
		line := r.EvidenceLine(*part)
		if own != nil && line.State == Passed {
			line.State = Note
		}
		if line.State == Failed {
			verdicts = append(verdicts, verdict{line, r.brokenText(ctx, *part), part.Findings[0].After})
		} else if file, told := r.suspects(ctx, *part); file != "" {
			line.Detail = "This turn changed " + file + ", where an error comes from. " + line.Detail
			verdicts = append(verdicts, verdict{line: line, told: told})
		} else {
			verdicts = append(verdicts, verdict{line: r.notingSuspects(line, *part)})
		}
	}
	// The walk may not reach the page that the person has open, as behind a sign-in. That page's fault then leads.
	switch {
	case own == nil || len(r.faults) > 0 || slices.ContainsFunc(verdicts, func(v verdict) bool { return v.told != "" }):
	case doubt == "":
		r.fail(Line{Text: "The page that is open no longer works", Detail: text.Clip(own.Line, 300)},
			"The page that the person has open worked before your changes:"+r.explain(ctx, []replay.Cause{*own}))
	default:
		r.card.show(Line{State: Warning, Text: "The page that is open failed when it was loaded", Detail: sentences([]string{text.Clip(own.Line, 300), doubt})})
	}
	for _, v := range verdicts {
		if v.told != "" {
			r.fail(v.line, v.told, v.picture...)
		} else {
			r.card.show(v.line)
		}
	}
}

// NotCompared is the line of a turn whose walk was stopped, and is not taken up again.
var NotCompared = Line{State: Note, Text: "The comparison was stopped before it finished"}

// EvidenceLine is a result as a card shows it. It keeps the pictures.
func (r *Runner) EvidenceLine(result verify.Result) Line {
	line := Line{Text: result.Headline(), Evidence: r.evidence(result)}
	switch {
	case result.Verdict != verify.Unknown:
		line.State = map[verify.Verdict]State{verify.Broken: Failed, verify.Changed: Changed, verify.Same: Passed}[result.Verdict]
		if result.SawLittleButSignIn() && line.State == Passed {
			line.State = Warning
		}
		return line
	case slices.Contains(result.Notes, ErrInUse.Error()):
		line.State, line.Text, line.Evidence.Postponed = Note, "Not compared yet, since the app is in use", true
		line.Detail = "That is done once it is left alone. If another turn comes first, that turn's card covers both."
	case result.Walked == verify.Walked{}:
		line.State, line.Detail = Warning, sentences(result.Notes)
	default:
		line.State, line.Text = Note, fmt.Sprintf("A first look at %s found no faults", result.Walked)
		if len(result.Existing) > 0 {
			line.State, line.Text = Warning, fmt.Sprintf("A first look at %s found %s", result.Walked, text.Plural(len(result.Existing), "fault"))
		}
		line.Detail = sentences(result.Notes)
	}
	line.Text, line.Evidence.Notes = line.Text+result.Caveat(), nil
	return line
}

// sentences joins notes, some of which are an error's words.
func sentences(notes []string) string {
	var all []string
	for _, note := range notes {
		first, size := utf8.DecodeRuneInString(note)
		all = append(all, string(unicode.ToUpper(first))+strings.TrimSuffix(note[size:], ".")+".")
	}
	return strings.Join(all, " ")
}

func (r *Runner) evidence(result verify.Result) *Evidence {
	e := &Evidence{
		Verdict: result.Verdict, More: result.More, Existing: result.Existing, Notes: result.Notes,
		WantsData: result.StoppedAtAWrite(),
	}
	for _, skipped := range result.Skipped {
		skipped.Why = strings.TrimSuffix(skipped.Why, ", or pass --allow-writes") // a turn has no flags
		e.Skipped = append(e.Skipped, skipped)
	}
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
	if result.Coverage.Missed() {
		broken.Notes = []string{result.Coverage.String()}
	}
	return "Porthole compared the app with how it was before, and this worked then:\n" + strings.Join(broken.Lines(10), "\n") + "\n" + r.explain(ctx, causes)
}
