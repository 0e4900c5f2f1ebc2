package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/browserpane/inpage"
	"porthole/browserpane/outline"
	"porthole/internal/text"
	"porthole/journeys"
)

const (
	maxLines  = 3000
	maxErrors = 20
)

// An observer reads a page after each step of one walk.
type observer struct {
	*walker
	page *browserpane.Page
	// known is the baseline's record of the flow, whose findings of axe-core hold while the markup is the same.
	known Record
	// seq and since are where the last observation left off.
	seq   int
	since time.Time
	walk  Walk
	// data holds the checksums of what the walk's requests for data have brought.
	data []uint32
	// signInStep is the number of the step that completes the flow's sign-in, whose write leaves no data behind.
	// That holds for a login, and for a form that looked like a sign-in.
	signInStep      int
	byLogin, byForm bool
}

func (w *walker) observer(page *browserpane.Page, known Record) *observer {
	way, last := findSignIn(known.Flow.Steps)
	if signsUp(way) {
		last = 0
	}
	return &observer{walker: w, page: page, known: known, seq: page.Seq(), since: time.Now(), signInStep: last, byLogin: isLogin(way)}
}

// observe adds what the page is like now. A thorough look disturbs the page, so it is for the last step only.
func (o *observer) observe(ctx context.Context, step int, after string, thorough bool) *Observation {
	state := o.page.State()
	seen := Observation{Step: step, After: after, URL: o.path(o.page.Redact(cmp.Or(state.URL, "about:blank"))), began: o.since, causes: map[string]*Cause{}}
	var markup string
	var err error
	if state.Dialog != nil {
		seen.Logged = []string{"a dialog: " + o.page.RedactText(state.Dialog.Message)}
	} else if markup, err = o.look(ctx, &seen, thorough); err != nil {
		if _, crashed := errors.AsType[*browserpane.CrashError](err); crashed || state.LoadError != "" {
			seen.Faults = append(seen.Faults, Fault{Kind: "crash", Subject: "page", Message: err.Error()})
		}
	}
	o.readLogs(&seen)
	if step < o.signInStep && !o.byLogin {
		o.byForm = state.Dialog == nil && o.page.AsksToSignIn(ctx)
	}
	seen.At, o.seq, o.since = time.Now(), o.page.Seq(), time.Now()
	if thorough && len(seen.Marks) > 0 {
		o.lookAsPhone(ctx, &seen, markup)
	}
	o.walk.Seen = append(o.walk.Seen, seen)
	return &o.walk.Seen[len(o.walk.Seen)-1]
}

// They are often glued to a number or a unit, as in "undefined12.50" and "NaNkg".
var nonsense = regexp.MustCompile(`(?:^|\PL)NaN|undefined|\[object Object\]|\bInvalid Date\b`)

var nonsenseInPath = regexp.MustCompile(`^/(.*/)?(NaN|undefined|\[object%20Object\])([/?#]|$)`)

func (o *observer) look(ctx context.Context, seen *Observation, thorough bool) (markup string, _ error) {
	page, err := o.page.Outline(ctx, browserpane.Target{})
	if err != nil {
		return "", err
	}
	seen.Title, seen.Lines = o.portable(page.Title), plainLines(page.Lines[:min(len(page.Lines), maxLines)])
	for i := range seen.Lines {
		line := &seen.Lines[i]
		line.Name, line.Value = o.portable(line.Name), o.portable(line.Value)
	}
	if o.withPictures {
		seen.Picture = o.picture(ctx)
	}
	audit, err := o.page.Audit(ctx, thorough)
	if err != nil {
		return "", err
	}
	seen.Marks, seen.Styles, seen.Links = audit.Marks, audit.Styles, audit.Links
	for i, mark := range seen.Marks {
		seen.Marks[i].Label, seen.Marks[i].Content, seen.Marks[i].Text = o.portable(mark.Label), o.portable(mark.Content), o.portable(mark.Text)
	}
	for _, line := range seen.Lines {
		if nonsense.MatchString(line.Name + " " + line.Value) {
			seen.Faults = append(seen.Faults, Fault{
				Kind: "nonsense", Subject: line.String(), Message: "the page shows " + brief(line, outline.Line{}), Box: boxOf(seen, []outline.Line{line}),
			})
		}
	}
	for _, mark := range seen.Marks {
		if nonsense.MatchString(mark.Text) {
			seen.Faults = append(seen.Faults, Fault{Kind: "nonsense", Subject: mark.Text, Message: fmt.Sprintf("%s shows %q", mark.Label, mark.Text), Box: mark.Box})
		}
		if strings.HasPrefix(mark.Label, "link ") && nonsenseInPath.MatchString(mark.Content) {
			seen.Faults = append(seen.Faults, Fault{Kind: "nonsense", Subject: mark.Content, Message: mark.Label + " leads to " + mark.Content, Box: mark.Box})
		}
	}
	seen.Faults = append(seen.Faults, defects(audit.Defects, "")...)
	if len(seen.Lines) == 0 && !slices.ContainsFunc(seen.Marks, func(m inpage.Mark) bool { return m.Label != "box" }) {
		seen.Faults = append(seen.Faults, Fault{Kind: "blank", Subject: "page", Message: "the page is blank"})
	}
	if thorough {
		o.checkAccessibility(ctx, seen, audit.Structure)
	}
	return audit.Markup, nil
}

// checkAccessibility runs axe-core, which is slow, only on markup that it has not seen.
func (o *observer) checkAccessibility(ctx context.Context, seen *Observation, structure string) {
	rules, known := o.violations[structure]
	if !known {
		var err error
		if rules, err = o.page.AccessibilityViolations(ctx); err != nil {
			return
		}
		o.violations[structure] = rules
	}
	seen.Structure, seen.Violations = structure, rules
}

func defects(found []inpage.Defect, where string) (faults []Fault) {
	for _, d := range found {
		message := map[string]string{
			"covered": d.Label + " is covered by " + d.Detail, "cut": d.Label + " is cut off",
			"unreadable": d.Label + " cannot be read against its background", "overflow": "the page is " + d.Detail + " too wide",
		}[d.Kind]
		if where == "" {
			faults = append(faults, Fault{Kind: d.Kind, Subject: d.Label, Message: message, Box: d.Box})
		} else {
			faults = append(faults, Fault{Kind: d.Kind, Subject: d.Label + where, Message: message + where})
		}
	}
	return faults
}

var (
	code   = regexp.MustCompile(`\.([cm]?[jt]sx?|css|s[ac]ss|vue|svelte|wasm)$|^/@`)
	assets = regexp.MustCompile(`javascript|css|image/|font|audio/|video/|wasm|manifest`)
	// Browsers say this of every fetch that a navigation cuts off.
	cutOff = regexp.MustCompile(`(Load failed|Failed to fetch)$`)
	// A framework catches these, shows its fallback and logs them. They are mistakes in the code all the same.
	mistake = regexp.MustCompile(`\b(Type|Reference|Range|Syntax)Error: .*`)
)

func (o *observer) purpose(r history.Request) string {
	whole, _ := o.page.Request(r.Seq)
	return whole.RequestHeaders.Get("Sec-Fetch-Dest")
}

// lacks names the kind of file that a request was to bring and did not, or is "". A dev server answers for a file that
// it does not have with the app's page.
func (o *observer) lacks(r history.Request, path string) string {
	if r.IsWrite() || !r.Failed() && (r.Status != http.StatusOK || !strings.Contains(r.MIME, "text/html")) {
		return ""
	}
	switch purpose := o.purpose(r); {
	case purpose == "script" || purpose == "style" || purpose == "" && r.Failed() && code.MatchString(path):
		return "script or style"
	case purpose == "image" && r.Status != 0 && !strings.Contains(path, "favicon"):
		return "picture"
	}
	return ""
}

func (o *observer) readLogs(seen *Observation) {
	fault := func(kind, subject, message string, cause Cause) {
		if len(seen.Faults) < 5*maxErrors && !slices.ContainsFunc(seen.Faults, func(f Fault) bool { return f.Subject == subject }) {
			cause.Line = message
			seen.Faults = append(seen.Faults, Fault{Kind: kind, Subject: subject, Message: message, cause: &cause})
		}
	}
	for _, entry := range o.page.Console(o.seq) {
		switch line := text.FirstLine(o.portable(entry.Text), 300); {
		case !entry.IsError() || cutOff.MatchString(line):
		case entry.Uncaught:
			fault("exception", line, "uncaught "+line, Cause{Console: &entry})
		case mistake.MatchString(line):
			fault("exception", mistake.FindString(line), "the console has "+mistake.FindString(line), Cause{Console: &entry})
		case len(seen.Logged) < maxErrors && !slices.Contains(seen.Logged, line):
			seen.Logged, seen.causes[line] = append(seen.Logged, line), &Cause{Line: line, Console: &entry}
		}
	}
	for _, event := range o.page.Events(o.seq) {
		if event.Kind == history.OverlayEvent {
			fault("compile-error", "overlay", text.Clip(text.Collapse(o.portable(event.Text)), 500), Cause{})
		}
	}
	requests := o.page.Requests(o.seq)
	signsIn := seen.Step == o.signInStep && (o.byLogin || o.byForm)
	o.data = append(o.data, o.noteFiles(requests)...)
	for _, r := range requests {
		if o.page.CheckAddress(r.URL) != nil || r.Cancelled || r.Mocked || r.Status == 0 && r.Error == "" || r.Status == http.StatusSwitchingProtocols {
			continue
		}
		// Whether a page or its data is in the cache depends on the pages that came before.
		if r.Status == http.StatusNotModified && !code.MatchString(strings.Split(r.URL, "?")[0]) && slices.Contains([]string{"document", "empty"}, o.purpose(r)) {
			r.Status = http.StatusOK
		}
		address := o.path(r.URL)
		path, _, _ := strings.Cut(address, "?")
		name := r.Method + " " + routeOf(path)
		if address, _, _ := strings.Cut(seen.URL, "#"); address == o.path(r.URL) && r.Status/100 != 3 && seen.Status == 0 {
			seen.Status = r.Status
		}
		o.walk.Wrote = o.walk.Wrote || r.IsWrite() && r.Status != 0 && !o.Restores && !signsIn
		lacks := o.lacks(r, path)
		switch whole := func() *history.Request { r, _ := o.page.Request(r.Seq); return &r }; {
		case r.Error == browserpane.WriteRefused:
			seen.Stopped = "it sends " + name + ", and writes are not allowed"
		case r.Status >= http.StatusInternalServerError:
			says := fmt.Sprintf("%s %s answers %d", r.Method, path, r.Status)
			if seen.Status == r.Status && seen.Title != "" && address == seen.URL {
				says += fmt.Sprintf(", with the title %q", text.ClipRunes(seen.Title, 150)) // a debug page names the exception there
			}
			fault("server-error", name, says, Cause{Request: whole()})
		case lacks != "" && r.Failed():
			fault("missing-file", name, fmt.Sprintf("the %s %s is missing: %s", lacks, path, r.Outcome()), Cause{})
		case lacks != "":
			fault("missing-file", name, fmt.Sprintf("the %s %s is missing: the server sends a page in its place", lacks, path), Cause{})
		case r.Failed() || r.Status < 400 && !assets.MatchString(r.MIME) && !code.MatchString(path) && !strings.HasPrefix(path, "/__") && r.Status != http.StatusNotModified:
			if seen.Requests == nil {
				seen.Requests = map[string]int{}
			}
			seen.Requests[name+" "+cmp.Or(map[bool]string{true: "failed"}[r.Error != ""], fmt.Sprint(r.Status))]++
		}
	}
}

func (w *walker) path(address string) string { return journeys.Relative(address, w.Replay.Base) }

// portable takes the site's address out of a text, since the baseline may have run on another port.
func (w *walker) portable(text string) string {
	_, host, _ := strings.Cut(w.Replay.Base, "://")
	return strings.ReplaceAll(strings.ReplaceAll(text, w.Replay.Base+"/", "/"), host, "{host}")
}
