// Package playwright writes a journey as a test for @playwright/test, version 1.51 or later.
package playwright

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/library"
)

// Export returns the TypeScript of one self-contained test, and notes on what behaves differently there.
func Export(plan *library.Plan) (source string, notes []string, err error) {
	e := &exporter{depth: 1, options: map[string]string{}}
	j := plan.Journey
	e.line("const unique = Math.random().toString(36).slice(2, 12);")
	e.line("const { errors, report } = watchErrors(context, %s);", literal(fromAll(plan, func(j *journeys.Journey) []string { return j.AllowErrors })))
	e.line("const quiet = watchWork(context, %s, report);", literal(fromAll(plan, backgroundOf)))
	if j.Viewport != "" {
		e.line("await resize(page, %s);", literal(j.Viewport))
	}
	if err := e.journey(plan, nil); err != nil {
		return "", nil, err
	}
	e.line("for (const write of await quiet(10_000)) report(`${write} was never answered`);")
	if j.ErrorsOnlyWarn {
		e.line("for (const error of errors) console.warn(error);")
	} else {
		e.line(`expect(errors, "uncaught exceptions, 5xx responses and failed writes").toEqual([]);`)
	}
	if j.Start == journeys.StartShared {
		e.note("the test starts with empty storage, where the journey shares the thread's")
	}
	if !plan.Checks {
		e.note("the journey has no expect step, so the test checks nothing")
	}

	body := e.body.String()
	var b strings.Builder
	b.WriteString("import { type BrowserContext, expect, type Locator, type Page, test } from \"@playwright/test\";\n\n")
	fmt.Fprintf(&b, "const baseURL = process.env.BASE_URL%s;\nif (baseURL) test.use({ baseURL });\n%s\n", fallback(j.Origin), e.contextOptions())
	for line := range strings.FieldsFuncSeq(j.Description, isLineBreak) {
		b.WriteString("// " + line + "\n")
	}
	fmt.Fprintf(&b, "test(%s, async ({ page, context }) => {\n", literal(j.Name))
	for _, v := range variables {
		if strings.Contains(body, v.usedAs) {
			b.WriteString("  " + v.declaration + "\n")
		}
	}
	b.WriteString(body + "});\n")
	return b.String() + helpersFor(b.String()), e.notes, nil
}

func isLineBreak(r rune) bool { return strings.ContainsRune("\n\r\u2028\u2029", r) }

func fallback(origin string) string {
	if origin == "" {
		return ""
	}
	return " ?? " + literal(origin)
}

// fromAll joins a list of a journey with those of the journeys that it uses.
func fromAll(plan *library.Plan, list func(*journeys.Journey) []string) []string {
	all := append([]string{}, list(plan.Journey)...)
	for _, step := range journeys.Walk(plan.Journey.Steps) {
		if inner := plan.Inner(step); inner != nil {
			all = append(all, fromAll(inner, list)...)
		}
	}
	return all
}

func backgroundOf(j *journeys.Journey) []string {
	names := slices.Clone(j.Background)
	for _, step := range journeys.Walk(j.Steps) {
		names = append(names, step.Background...)
	}
	return names
}

var variables = []struct{ usedAs, declaration string }{
	{"requests", "const requests = watchRequests(context);"},
	{"mocks", "const mocks = new Map<string, () => Promise<void>>();"},
	{"downloads", "const downloads: string[] = [];"},
}

type exporter struct {
	body  strings.Builder
	depth int
	notes []string
	// options are those of the test's browser context, as JavaScript.
	options map[string]string
	// scope counts the journeys entered, each of which has its own values.
	scope int
	// checksRequests is set if the journey looks at requests, which must then be forgotten at each input.
	checksRequests bool
	// watchers counts the targets that are watched for a check of absence, and watching has the latest by their check.
	watchers int
	watching map[string]int
}

func (e *exporter) line(format string, args ...any) {
	e.body.WriteString(strings.Repeat("  ", e.depth) + fmt.Sprintf(format, args...) + "\n")
}

func (e *exporter) note(text string) {
	if !slices.Contains(e.notes, text) {
		e.notes = append(e.notes, text)
	}
}

// block writes `opening {`, what inside writes, and the closing line.
func (e *exporter) block(opening, closing string, inside func() error) error {
	e.line("%s {", opening)
	e.depth++
	err := inside()
	e.depth--
	e.line("%s", closing)
	return err
}

func (e *exporter) values() string {
	if e.scope <= 1 {
		return "values"
	}
	return fmt.Sprint("values", e.scope)
}

// journey writes a plan's steps. The overrides are templates in the scope of the journey that uses it.
func (e *exporter) journey(plan *library.Plan, overrides map[string]string) error {
	entries := []string{journeys.Unique}
	for _, name := range slices.Sorted(maps.Keys(plan.Journey.Params)) {
		value := literal(plan.Journey.Params[name])
		if template, ok := overrides[name]; ok {
			value = e.text(template)
		}
		entries = append(entries, literal(name)+": "+value)
	}
	e.scope++
	defer func() { e.scope-- }()
	e.checksRequests = e.checksRequests || checksRequests(plan)
	e.line("const %s: Record<string, string> = { %s };", e.values(), strings.Join(entries, ", "))
	return e.steps(plan, plan.Journey.Steps)
}

func checksRequests(plan *library.Plan) bool {
	return journeys.Any(plan.Journey.Steps, func(s journeys.Step) bool {
		return s.IsCheck() && s.Request != "" || plan.Inner(s) != nil && checksRequests(plan.Inner(s))
	})
}

func (e *exporter) steps(plan *library.Plan, steps []journeys.Step) error {
	for i, step := range steps {
		if step.Action == journeys.Dialog {
			continue
		}
		// Playwright must be told the answers before the action that opens the dialogs.
		var answers []string
		for _, next := range steps[i+1:] {
			if next.Action != journeys.Dialog {
				break
			}
			answer, err := e.answer(next)
			if err != nil {
				return err
			}
			answers = append(answers, answer)
		}
		e.watchAbsent(steps[i:])
		step = step.Before(steps[i+1:]...)
		if err := e.guarded(step, func() error {
			if len(answers) == 0 {
				return e.step(plan, step)
			}
			return e.block("await answering(page, ["+strings.Join(answers, ", ")+"], async () =>", "});", func() error { return e.step(plan, step) })
		}); err != nil {
			return fmt.Errorf("%s: %s: %w", plan.File, step, err)
		}
	}
	e.watching = nil // their variables end with the block
	return nil
}

// watchAbsent starts, before an input, to watch the targets that the checks after it expect to be absent.
func (e *exporter) watchAbsent(steps []journeys.Step) {
	if steps[0].IsCheck() || steps[0].Action == journeys.Extract {
		return
	}
	e.watching = map[string]int{}
	for _, next := range steps[1:] {
		if !next.IsCheck() && next.Action != journeys.Dialog || steps[0].Action == journeys.Group {
			return
		}
		if next.State == browserpane.Absent {
			e.watchers++
			e.watching[next.JSON()] = e.watchers
			e.line("const appeared%d = appears(%s);", e.watchers, e.locator(next.Target, true))
		}
	}
}

// guarded wraps a step in the conditions that its options ask for.
func (e *exporter) guarded(step journeys.Step, write func() error) error {
	wrap := func(opening, closing string) {
		inside := write
		write = func() error { return e.block(opening, closing, inside) }
	}
	if step.SkipIfMissing || step.Action == journeys.Group {
		wrap(fmt.Sprintf("if (await isThere(%s, %d))", e.locator(step.Target, true), step.Timeout), "}")
		e.note("Playwright cannot tell when a page has settled: optional targets get one second, or the step's timeout, to appear")
	}
	if step.SkipIfEmpty {
		var texts []string
		step.MapText(func(field journeys.Field, text string) string {
			if len(step.Credentials()) == 0 && strings.Contains(text, "{{") && (field.Name == "value" || field.Syntax != journeys.Content) {
				texts = append(texts, e.text(text))
			}
			return text
		})
		if step.Value != nil && step.Val() == "" {
			return nil
		}
		if len(texts) > 0 {
			wrap("if ("+strings.Join(texts, " && ")+")", "}")
		}
	}
	if step.AllowFailure {
		wrap("try", "} catch {}")
	}
	if step.Gate {
		e.note("gated steps run without asking")
	}
	for line := range strings.FieldsFuncSeq(step.Note, isLineBreak) {
		e.line("// %s", line)
	}
	return write()
}

// literal is a value as JavaScript.
func literal(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only strings and lists of them are passed
	return strings.TrimSpace(b.String())
}
