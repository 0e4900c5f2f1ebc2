package playwright

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/library"
)

func (e *exporter) step(plan *library.Plan, s journeys.Step) error {
	if e.checksRequests && !s.IsCheck() && s.Action != journeys.Extract && s.Action != journeys.Group && s.Action != journeys.Mock && s.Action != journeys.Emulate {
		e.line("requests.length = 0;")
	}
	value, err := e.value(s)
	if err != nil {
		return err
	}
	target := e.locator(s.Target, false)
	if s.Action == journeys.Upload || s.Action == journeys.Fill {
		target = e.anyVisibility(s.Target, false) // styled inputs hide behind their labels
	}
	switch s.Action {
	case journeys.Open:
		if s.Value != nil {
			e.line("await signIn(context, new URL(%s, baseURL).origin, %s);", e.escaped(s.URL, journeys.Address), value)
		}
		e.line("await page.goto(%s%s);", e.escaped(s.URL, journeys.Address), after(timeout(s)))
	case journeys.Back:
		e.line("await page.goBack();")
	case journeys.Forward:
		e.line("await page.goForward();")
	case journeys.Reload:
		e.line("await page.reload();")
	case journeys.Click, journeys.Hover:
		e.pointer(s, target)
	case journeys.Fill:
		if s.Values != nil {
			e.line("await choose(%s, %s);", target, e.list(s.Values))
		} else if s.TypesOnly {
			e.line("await fill(%s, %s, true);", target, value)
		} else {
			e.line("await fill(%s, %s);", target, value)
		}
	case journeys.Type:
		if s.Target.Empty() {
			e.line("await page.keyboard.type(%s);", value)
		} else {
			e.line("await %s.pressSequentially(%s);", target, value)
		}
	case journeys.Press:
		if !s.Target.Empty() {
			e.line("await %s.focus();", target)
		}
		e.line("await press(page, %s);", e.text(s.Keys))
	case journeys.Scroll:
		e.scroll(s, target)
	case journeys.Paste:
		if !s.Target.Empty() {
			e.line("await %s.focus();", target)
		}
		if s.Value != nil {
			e.line("await copy(page, %s);", value)
		}
		e.line(`await page.keyboard.press("ControlOrMeta+v");`)
	case journeys.Drag:
		e.drag(s)
	case journeys.Emulate:
		return e.emulate(*s.With)
	case journeys.Mock:
		e.mock(s)
	case journeys.Upload:
		e.line("await upload(%s, %s);", target, e.list(s.Files))
		e.note("files to upload are relative to the folder that Playwright runs in")
	case journeys.Download:
		e.line("downloads.unshift(await download(%s));", target)
		if s.As != "" {
			e.line("%s[%s] = downloads[0];", e.values(), literal(s.As))
		}
	case journeys.Tab:
		e.line("page = await tab(page, %s);", value)
	case journeys.Viewport:
		e.line("await resize(page, %s);", value)
	case journeys.Expect, journeys.Wait:
		e.check(s, value)
	case journeys.Extract:
		e.extract(s)
	case journeys.Group:
		return e.steps(plan, s.Steps)
	case journeys.Use, journeys.Login:
		return e.inline(plan.Inner(s), s)
	}
	return nil
}

func (e *exporter) value(s journeys.Step) (string, error) {
	credential, hidden := s.Credential()
	if !hidden {
		return e.text(s.Val()), nil
	}
	return credentialValue(credential), nil
}

func credentialValue(credential journeys.Credential) string {
	if credential.Kind == journeys.TOTP {
		return "await totp(secret(" + literal(credential.Name) + "))"
	}
	return "secret(" + literal(credential.Name) + ")"
}

func (e *exporter) answer(s journeys.Step) (string, error) {
	if s.Value == nil || s.Accept != nil && !*s.Accept {
		return fmt.Sprint(s.Accept == nil || *s.Accept), nil
	}
	return e.value(s)
}

func (e *exporter) inline(inner *library.Plan, s journeys.Step) error {
	switch {
	case inner == nil:
		return errors.New("a login chosen by a parameter cannot be exported; write its name in the step")
	case inner.Journey.ByHand:
		return errors.New("a login saved by hand cannot be exported; use Playwright's storageState")
	}
	outer := e.values()
	return e.block("await test.step("+literal(inner.Name)+", async () =>", "});", func() error {
		err := e.journey(inner, s.Params)
		for _, name := range inner.Outputs {
			e.line("%s[%s] = values%d[%[2]s];", outer, literal(name), e.scope+1)
		}
		return err
	})
}

func timeout(s journeys.Step) []string {
	if s.Timeout == 0 {
		return nil
	}
	return []string{fmt.Sprint("timeout: ", s.Timeout)}
}

func object(fields []string) string {
	if len(fields) == 0 {
		return ""
	}
	return "{ " + strings.Join(fields, ", ") + " }"
}

// after is an options object as a further argument.
func after(fields []string) string {
	if len(fields) == 0 {
		return ""
	}
	return ", " + object(fields)
}

func coordinate(n *float64) float64 { return *cmp.Or(n, new(0.0)) }

var modifierNames = map[string]string{"ctrl": "Control", "control": "Control", "shift": "Shift", "alt": "Alt", "meta": "Meta", "cmd": "Meta"}

func (e *exporter) pointer(s journeys.Step, target string) {
	options := timeout(s)
	if s.X != nil {
		options = append(options, fmt.Sprintf("position: { x: %v, y: %v }", *s.X, *s.Y))
	}
	if s.Button != "" {
		options = append(options, "button: "+literal(s.Button))
	}
	if s.Clicks > 1 {
		options = append(options, fmt.Sprint("clickCount: ", s.Clicks))
	}
	if len(s.Modifiers) > 0 {
		var names []string
		for _, m := range s.Modifiers {
			names = append(names, cmp.Or(modifierNames[strings.ToLower(m)], m))
		}
		options = append(options, "modifiers: "+literal(names))
	}
	if s.Target.Empty() {
		target = `page.locator("html")`
		options = append(options, "force: true")
	}
	e.line("await %s.%s(%s);", target, s.Action, object(options))
}

func (e *exporter) drag(s journeys.Step) {
	options := timeout(s)
	end := func(target browserpane.Target, position string, x, y *float64) string {
		if x != nil {
			options = append(options, fmt.Sprintf("%s: { x: %v, y: %v }", position, *x, *y))
		}
		if target.Empty() {
			return `page.locator("html")`
		}
		return e.locator(target, false)
	}
	from, to := end(s.Target, "sourcePosition", s.X, s.Y), end(s.To.Target, "targetPosition", s.To.X, s.To.Y)
	if s.Target.Empty() || s.To.Empty() {
		options = append(options, "force: true")
	}
	e.line("await %s.dragTo(%s%s);", from, to, after(options))
}

func (e *exporter) scroll(s journeys.Step, target string) {
	switch x, y := coordinate(s.X), coordinate(s.Y); {
	case s.X == nil && s.Y == nil:
		e.line("await %s.scrollIntoViewIfNeeded();", target)
	case s.Target.Empty():
		e.line("await page.evaluate(() => scrollBy(%v, %v));", x, y)
	default:
		e.line("await %s.evaluate((element) => element.scrollBy(%v, %v));", target, x, y)
	}
}

func (e *exporter) extract(s journeys.Step) {
	result := e.values() + "[" + literal(s.As) + "]"
	switch {
	case s.URLPattern != "":
		e.line("%s = await fromAddress(page, new RegExp(%s));", result, e.escaped(s.URLPattern, journeys.Pattern))
	case s.Attribute != "":
		e.line(`%s = (await %s.getAttribute(%s)) ?? "";`, result, e.locator(s.Target, true), e.text(s.Attribute))
	default:
		e.line("%s = await read(%s);", result, e.locator(s.Target, true))
	}
}

var stateAssertions = map[string]string{
	"enabled": "toBeEnabled", "disabled": "toBeDisabled", "checked": "toBeChecked", "unchecked": "not.toBeChecked",
}

func (e *exporter) check(s journeys.Step, value string) {
	options := timeout(s)
	if s.URL != "" {
		e.line("await expect(page).toHaveURL(address(%s)%s);", e.escaped(s.URL, journeys.Address), after(options))
	}
	if s.Title != "" {
		e.line("await expect(page).toHaveTitle(whole(%s)%s);", e.text(s.Title), after(options))
	}
	if s.Request != "" {
		e.line("await expect.poll(() => requested(requests, %s)%s).toBe(true);", e.escaped(s.Request, journeys.Address), after(options))
	}
	if s.File != "" {
		e.line("expect(await contents(downloads, %s)).toMatch(words(%s));", e.text(s.File), e.text(s.Text))
		return
	}
	if s.Target.Empty() {
		return
	}
	target := e.locator(s.Target, true)
	absent := s.Condition().WantsNone()
	if absent {
		e.line("await quiet(%d);", cmp.Or(s.Timeout, 5000))
		e.note("before a check of absence, and at the end, the test waits for requests but not for timers or messages")
	}
	if n := e.watching[s.JSON()]; n > 0 {
		e.line(`expect(appeared%d(), "shown since the last input").toBe(false);`, n)
	} else if s.State == browserpane.Absent {
		e.note("an absent check that does not directly follow its input is only a check that the target is hidden")
	}
	if absent && s.Within != nil {
		e.line("await expect(%s).toHaveCount(1%s);", e.locator(*s.Within, true), after(options))
	}
	switch {
	case absent:
		e.line("await expect(%s).toHaveCount(0%s);", target, after(options))
	case s.Count != nil:
		e.line("await expect(%s).toHaveCount(%d%s);", target, *s.Count, after(options))
	case stateAssertions[s.State] == "" && s.Value == nil:
		e.line("await expect(%s.first()).toBeVisible(%s);", target, object(options))
	}
	if assertion := stateAssertions[s.State]; assertion != "" {
		e.line("await expect(%s).%s(%s);", e.anyVisibility(s.Target, true), assertion, object(options))
	}
	if s.Value != nil {
		e.line("await expect.poll(() => readings(%s)%s).toContainEqual(expect.stringMatching(exactly(%s)));", target, after(options), value)
	}
}
