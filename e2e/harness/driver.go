package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"strings"
	"sync"
	"time"

	"porthole/app/core"
	"porthole/browserpane/engine"
	"porthole/browserpane/webkit"
	"porthole/journeys"
)

var driver struct {
	once sync.Once
	view engine.View
}

type deaf struct{ engine.Observer }

func (deaf) Loaded(engine.Load)                     {}
func (deaf) StatusChanged(engine.Status)            {}
func (deaf) ResourceChanged(engine.Resource)        {}
func (deaf) PersonInput()                           {}
func (deaf) Shortcut(engine.KeyEvent) bool          { return false }
func (deaf) Navigating(_ string, decide func(bool)) { decide(true) }

func hostView(app *core.App) engine.View {
	driver.once.Do(func() {
		session, _ := app.Engine.(*webkit.Engine).Host().NewSession(engine.SessionOptions{})
		driver.view, _ = session.NewView(engine.ViewOptions{Observer: deaf{}, Size: image.Pt(1, 1)})
	})
	return driver.view
}

var evaluate = InApp(func(ctx context.Context, app *core.App, body string) (string, error) {
	return hostView(app).Call(ctx, "return String(await (async () => {"+body+"\n})() ?? '')", "")
})

const finder = `
const step = JSON.parse(arg), flat = (s) => (s ?? "").replace(/\s+/g, " ").trim().toLowerCase();
const tags = {BUTTON: "button", TEXTAREA: "textbox", INPUT: "textbox", ARTICLE: "article", SECTION: "region", NAV: "navigation", UL: "list",
  LI: "listitem", H1: "heading", H2: "heading", H3: "heading", IMG: "img", HR: "separator", ASIDE: "complementary", MAIN: "main", TR: "row", SELECT: "combobox", TABLE: "table"};
const role = (e) => e.getAttribute("role") ?? ({checkbox: "checkbox", range: "slider", radio: "radio", search: "searchbox", number: "spinbutton"}[e.type] ?? tags[e.tagName]);
const name = (e) => flat(e.getAttribute("aria-label") ?? document.getElementById(e.getAttribute("aria-labelledby"))?.innerText ?? e.labels?.[0]?.innerText ?? e.alt ?? e.innerText);
const same = (t, got, want) => !want || (t.match === "substring" ? got.includes(flat(want)) : got === flat(want));
const find = (t) => {
  let all = [...(t.within ? find(t.within)[0] : document)?.querySelectorAll(t.selector || "body *") ?? []].filter((e) => e.getClientRects().length &&
    (!t.role || role(e) === t.role) && same(t, name(e), t.name || t.label) && same(t, flat(e.placeholder), t.placeholder) && (!t.text || flat(e.innerText).includes(flat(t.text))));
  if (t.text && !t.role && !t.selector) all = all.filter((e) => !all.some((o) => o !== e && e.contains(o)));
  return t.nth === undefined ? all : all.slice(t.nth, t.nth + 1);
};
const all = find(step), [e] = all;
if (step.state === "hidden") return e ? "!it is still there" : "";
if (step.count !== undefined) return all.length === step.count ? "" : "!there are " + all.length;
if (!e) return "!nothing matches";
if (step.action === "expect") return step.value === undefined || e.value === step.value ? "" : "!it holds " + e.value;
if (all.length > 1) return "!several match";
if (step.action === "extract") return "=" + (e.value || e.innerText);
if (step.action) e.scrollIntoView({block: "nearest"});
const before = JSON.stringify(e.getBoundingClientRect());
await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
const b = e.getBoundingClientRect();
if (step.action) {
  if (e.disabled || before !== JSON.stringify(b) || !e.contains(document.elementFromPoint(b.x + b.width / 2, b.y + b.height / 2))) return "!it is disabled, moving or covered";
  globalThis.seen = new Promise((done) => addEventListener("pointerup", () => setTimeout(done), {once: true, capture: true}));
}
return [b.left, b.top, b.right, b.bottom].map(Math.round).join(" ");`

func resolve(ctx context.Context, view engine.View, step journeys.Step) (result string, box image.Rectangle, err error) {
	argument, _ := json.Marshal(step)
	tick := time.NewTicker(20 * time.Millisecond)
	defer tick.Stop()
	for deadline := time.Now().Add(time.Duration(step.Timeout) * time.Millisecond); ; <-tick.C {
		if result, err = view.Call(ctx, finder, string(argument)); err != nil || !strings.HasPrefix(result, "!") {
			_, _ = fmt.Sscan(result, &box.Min.X, &box.Min.Y, &box.Max.X, &box.Max.Y)
			return strings.TrimPrefix(result, "="), box, err
		}
		if time.Now().After(deadline) {
			return "", box, fmt.Errorf("%s", result[1:])
		}
	}
}

var measure = InApp(func(ctx context.Context, app *core.App, target Target) (image.Rectangle, error) {
	_, box, err := resolve(ctx, hostView(app), journeys.Step{Target: target})
	return box, err
})

func press(ctx context.Context, view engine.View, keys string) error {
	for chord := range strings.FieldsSeq(keys) {
		names := strings.Split(chord, "+")
		key := engine.KeyEvent{Key: names[len(names)-1]}
		for _, name := range names[:len(names)-1] {
			key.Modifiers |= map[string]engine.Modifiers{"Ctrl": engine.Control, "Shift": engine.Shift, "Alt": engine.Alt}[name]
		}
		const arm = `globalThis.seen = new Promise((done) => addEventListener("keyup", () => setTimeout(done), {once: true, capture: true})); return ""`
		if _, err := view.Call(ctx, arm, ""); err != nil {
			return err
		}
		if err := view.Key(key); err != nil {
			return err
		}
		if _, err := view.Call(ctx, `await seen; return ""`, ""); err != nil {
			return err
		}
	}
	return nil
}

var perform = InApp(func(ctx context.Context, app *core.App, step journeys.Step) (string, error) {
	view := hostView(app)
	if step.Action == journeys.Press {
		return "", press(ctx, view, step.Keys)
	}
	result, box, err := resolve(ctx, view, step)
	if err != nil || step.Action != journeys.Click && step.Action != journeys.Fill {
		return result, err
	}
	x, y := float64(Centre(box).X), float64(Centre(box).Y)
	view.Pointer(engine.PointerEvent{Action: engine.Move, X: x, Y: y})
	view.Pointer(engine.PointerEvent{Action: engine.Down, X: x, Y: y, Button: engine.Left})
	view.Pointer(engine.PointerEvent{Action: engine.Up, X: x, Y: y, Button: engine.Left})
	if _, err = view.Call(ctx, `await seen; return ""`, ""); err != nil || step.Action == journeys.Click {
		return "", err
	}
	if err := press(ctx, view, "Ctrl+a Backspace"); err != nil {
		return "", err
	}
	view.InsertText(step.Val())
	step.Action = journeys.Expect
	result, _, err = resolve(ctx, view, step)
	return result, err
})
