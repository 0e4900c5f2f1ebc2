package journeys

import (
	"context"
	"fmt"
	"image"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"porthole/browserpane"
	"porthole/browserpane/engine"
	"porthole/internal/local"
)

// A Performer executes single steps, from tools and replays alike.
// Package replay handles group, use, login, gates, skipping and {{names}}.
type Performer struct {
	Page *browserpane.Page
	// ProjectDir holds the files that may be uploaded.
	ProjectDir string
	// BaseURL is what paths resolve against. If empty, they resolve against the current page.
	BaseURL string
	// OnTarget and Describe are those of [browserpane.StepOptions].
	OnTarget func(context.Context, browserpane.Element)
	Describe *browserpane.DescribeOptions
}

// An Outcome is the result of a step.
type Outcome struct {
	browserpane.Effect
	// Value is what extract read, or the path of a download.
	Value string
	// RealValue is Value with its secrets. It is only for later steps, and must not be shown or stored.
	RealValue string
}

// Perform runs a step, and returns once its result is on the page.
func (p Performer) Perform(ctx context.Context, step Step) (Outcome, error) {
	if err := step.Validate(); err != nil {
		return Outcome{}, invalid(err)
	}
	page := p.Page.With(browserpane.StepOptions{
		Timeout: time.Duration(step.Timeout) * time.Millisecond, LoadsTakeTheirTime: step.LoadsTakeTheirTime, OnTarget: p.OnTarget, Describe: p.Describe,
	})
	page.AddBackground(step.Background)
	var outcome Outcome
	var err error
	switch step.Action {
	case Expect, Wait:
		outcome.Effect, err = page.Verify(ctx, step.Condition())
	case Extract:
		var found browserpane.Extracted
		if step.URLPattern != "" {
			found, err = page.ExtractURL(ctx, step.URLPattern)
		} else {
			found, err = page.Extract(ctx, step.Target, step.Attribute)
		}
		outcome.Value, outcome.RealValue = found.Shown, found.Real
	case Download:
		outcome.Value, outcome.Effect, err = page.Download(ctx, step.Target)
		outcome.RealValue = outcome.Value
	default:
		outcome.Effect, err = p.act(ctx, page, step)
	}
	return outcome, err
}

// Condition is what an expect or a wait asks for.
func (s Step) Condition() browserpane.Condition {
	return browserpane.Condition{
		Target: s.Target, State: s.State, Value: s.Value, Count: s.Count,
		URL: s.URL, Title: s.Title, Request: s.Request, File: s.File, Claim: s.Action == Expect,
	}
}

func invalid(err error) error {
	return &browserpane.RefusedError{Reason: err.Error(), Advice: "correct the step"}
}

var buttons = map[string]engine.Button{"left": engine.Left, "middle": engine.Middle, "right": engine.Right}

func (p Performer) act(ctx context.Context, page *browserpane.Page, step Step) (none browserpane.Effect, _ error) {
	switch step.Action {
	case Open:
		step = step.WithAccountAsValue()
		address, err := p.Address(step.URL)
		if err != nil {
			return none, err
		}
		if step.Val() != "" {
			return page.OpenAs(ctx, address, step.Val())
		}
		return page.Open(ctx, address)
	case Emulate:
		return page.Emulate(ctx, step.With.emulation())
	case Mock:
		return page.Mock(ctx, step.Request, step.With.mock())
	case Back:
		return page.Back(ctx)
	case Forward:
		return page.Forward(ctx)
	case Reload:
		return page.Reload(ctx)
	case Click, Hover:
		modifiers, err := browserpane.ParseModifiers(step.Modifiers)
		if err != nil {
			return none, invalid(err)
		}
		spot := browserpane.Spot{Target: step.Target, Point: step.point()}
		if step.Action == Hover {
			return page.Hover(ctx, spot, modifiers)
		}
		return page.Click(ctx, spot, browserpane.ClickOptions{Button: buttons[step.Button], Clicks: step.Clicks, Modifiers: modifiers})
	case Fill:
		if step.Value == nil {
			return page.Fill(ctx, step.Target, browserpane.Entry{Values: step.Values, Exactly: true})
		}
		return page.Fill(ctx, step.Target, browserpane.Entry{Values: []string{*step.Value}, TypesOnly: step.TypesOnly})
	case Paste:
		return page.Paste(ctx, step.Target, step.Value)
	case Type:
		return page.Type(ctx, step.Target, *step.Value)
	case Press:
		keys, err := browserpane.ParseKeys(step.Keys)
		if err != nil {
			return none, invalid(err)
		}
		return page.Press(ctx, step.Target, keys)
	case Scroll:
		return page.Scroll(ctx, step.Target, step.point())
	case Drag:
		return page.Drag(ctx, browserpane.Spot{Target: step.Target, Point: step.point()},
			browserpane.Spot{Target: step.To.Target, Point: Step{X: step.To.X, Y: step.To.Y}.point()})
	case Upload:
		paths, err := uploadPaths(p.ProjectDir, step.Files)
		if err != nil {
			return none, err
		}
		return page.Upload(ctx, step.Target, paths)
	case Dialog:
		return page.AnswerDialog(ctx, step.Accept == nil || *step.Accept, step.Value)
	case Tab:
		return page.Tab(ctx, strings.ToLower(strings.TrimSpace(*step.Value)))
	case Viewport:
		size, err := parseSize(*step.Value)
		if err != nil {
			return none, invalid(err)
		}
		return page.SetViewport(ctx, size)
	}
	return none, invalid(fmt.Errorf("%s runs only as part of a journey", step.Action))
}

func (s Step) point() *browserpane.Point {
	if s.X == nil && s.Y == nil {
		return nil
	}
	var point browserpane.Point
	if s.X != nil {
		point.X = *s.X
	}
	if s.Y != nil {
		point.Y = *s.Y
	}
	return &point
}

var sizePattern = regexp.MustCompile(`^\s*(\d{1,5})\s*[xX×]\s*(\d{1,5})\s*$`)

func parseSize(text string) (image.Point, error) {
	parts := sizePattern.FindStringSubmatch(text)
	if parts == nil {
		return image.Point{}, fmt.Errorf(`a viewport reads like "390x844", not %q`, text)
	}
	width, _ := strconv.Atoi(parts[1])
	height, _ := strconv.Atoi(parts[2])
	return image.Pt(width, height), nil
}

var (
	// Such as "localhost:3000/cart", whose start would otherwise read as a scheme.
	bareHost  = regexp.MustCompile(`^(?:(?:localhost|[\w-]+(?:\.[\w-]+)+|\[[\da-fA-F:]+\])(?::\d+)?|[\w-]+:\d+)(?:[/?#]|$)`)
	pageFile  = regexp.MustCompile(`^[\w-]+\.(html?|php|aspx?|jsp)([?#]|$)`)
	anyScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z\d+.-]*:`)
)

// Address turns an open step's url, a path or an address with or without its scheme, into a whole address.
func (p Performer) Address(text string) (string, error) {
	text = strings.TrimSpace(text)
	switch {
	case bareHost.MatchString(text) && !pageFile.MatchString(text):
		return "http://" + text, nil
	case anyScheme.MatchString(text):
		return text, nil
	}
	base := p.BaseURL
	if base == "" {
		base = p.Page.Address()
	}
	if base == "" {
		return "", &browserpane.RefusedError{
			Reason: browserpane.Quote(text) + " is a path, and there is no site to resolve it against",
			Advice: "give a whole address, such as http://localhost:3000/",
		}
	}
	parsed, err := url.Parse(local.MaskPercents(base))
	if err == nil {
		parsed, err = parsed.Parse(local.MaskPercents(text))
	}
	if err != nil {
		return "", invalid(err)
	}
	return local.UnmaskPercents(parsed.String()), nil
}
