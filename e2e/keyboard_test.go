package e2e

import (
	"image"
	"os"
	"path/filepath"
	"testing"

	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
)

// focused names the control that has the window's focus, if that can be seen.
const focused = `
	const at = document.activeElement, ring = (part) => getComputedStyle(at, part);
	const shows = ring().outlineStyle !== "none" || ring("::after").borderStyle === "solid" || at.matches("input, textarea, hr");
	return document.hasFocus() && at !== document.body && shows ? at.ariaLabel ?? at.labels?.[0]?.innerText ?? at.innerText : ""`

func awaitFocus(t *testing.T, w *ui.Window, name string) {
	t.Helper()
	pt.Await(t, "the focus is on "+name, func() bool { return w.Script(focused) == name })
}

// tabTo presses a key until the focus is on the named control. Each stop on the way must show its focus.
func tabTo(t *testing.T, w *ui.Window, key, name string) {
	t.Helper()
	for range 30 {
		if w.Script(`globalThis.left = document.activeElement;`+focused) == name {
			return
		}
		w.Keys(key)
		pt.Await(t, "the focus moves on towards "+name, func() bool { return w.Script(`if (left === document.activeElement) return;`+focused) != "" })
	}
	t.Fatalf("%s does not lead to %s", key, name)
}

const signInPage = `<title>Desk</title><form onsubmit="event.preventDefault(); said.textContent = 'Hello, ' + who.value; report('in with ' + secret.value)">
	<label>Name <input id="who" onfocus="report('at the name')"></label> <label>Password <input id="secret" type="password"></label> <button>Enter</button></form><p id="said"></p>
	<script>report("loaded")</script>`

func TestJourneysAndLoginsWithoutTheMouse(t *testing.T) {
	t.Parallel()
	site := newReportingSite(t, map[string]string{"/{$}": signInPage})
	dir := pt.New(t, nil)
	w := ui.Open(t, ui.Options{Project: dir, Size: image.Pt(1280, 720)})
	press := func(name string) { t.Helper(); tabTo(t, w, "Tab", name); w.Keys("Return") }
	pressEarlier := func(name string) { t.Helper(); tabTo(t, w, "shift+Tab", name); w.Keys("Return") }
	toAddress := func() { t.Helper(); w.Keys("ctrl+l"); awaitFocus(t, w, "Address") }
	choose := func(menu, item string) {
		t.Helper()
		press(menu)
		w.Await(ui.CSS("[role=menuitem]:focus"))
		w.TypeKeys(item[:3])
		w.Await(ui.Target{Selector: "[role=menuitem]:focus", Name: item})
		w.Keys("Return")
	}
	save := func(name string) {
		t.Helper()
		press("Save…")
		awaitFocus(t, w, "Name")
		w.Keys("ctrl+a")
		w.TypeKeys(name + "\t")
		awaitFocus(t, w, "What it proves")
		w.Keys("ctrl+a")
		w.TypeKeys("Ann is greeted")
		w.AwaitValue(ui.Role("textbox", "What it proves"), "Ann is greeted")
	}

	t.Log("Tab leads into the page")
	toAddress()
	w.TypeKeys(site.URL)
	w.Keys("Return")
	site.await("loaded")
	w.PageBox(ui.Button("Enter"))
	toAddress()
	press("Record")
	w.See("Use the page as usual")
	press("Go to the page (F6)")
	pt.Await(t, "the page has the keyboard", func() bool { return w.Script("return document.hasFocus()") == "false" })
	w.Keys("Tab")
	site.await("at the name")
	w.TypeKeys("Ann\tfirst-secret")
	w.Keys("Return")
	site.await("in with first-secret")
	w.See("press Enter")

	t.Log("an assertion is pointed at with Tab")
	toAddress()
	press("Add assertion")
	w.See("Click an element")
	for _, key := range []string{"Tab", "Tab", "Tab", "shift+Tab", "Tab", "Return"} {
		w.Keys(key)
	}
	w.AwaitValue(ui.Role("textbox", "Text"), "Hello, Ann")
	w.Keys("Return")
	awaitFocus(t, w, "Add assertion")

	t.Log("a click beside a form loses nothing, and a saved journey offers its replay after each turn")
	save("Greet")
	w.ClickAt(image.Pt(20, 400))
	tabTo(t, w, "shift+Tab", "Name")
	w.AwaitValue(ui.Role("textbox", "Name"), "Greet")
	w.Keys("Return")
	w.See("It passed from a clean start")
	pressEarlier("Replay after each turn")
	w.Await(ui.CSS("[role=dialog] [role=switch][aria-checked=true]"))
	w.Screenshot("journey-saved")
	w.CheckAccessibility()
	press("Done")
	w.Gone(ui.CSS("[role=dialog]"))

	t.Log("it is saved again as a login, which signs in with a secret that has been changed")
	toAddress()
	tabTo(t, w, "shift+Tab", "Browser")
	w.Keys("Right")
	w.Await(ui.Button("More for Greet"))
	choose("More for Greet", "Edit steps")
	w.See("Editing Greet")
	awaitFocus(t, w, "More for Greet")
	save("ann")
	press("Save as a login")
	press("Save and replay")
	w.See("Login saved", "It passed from a clean start")
	press("Done")
	awaitFocus(t, w, "More for Greet")
	choose("More for ann", "Set secrets…")
	awaitFocus(t, w, "PASSWORD")
	w.TypeKeys("second-secret")
	w.Keys("Return")
	w.See("Kept only until Porthole quits")
	awaitFocus(t, w, "More for ann")
	pressEarlier("Sign in as ann")
	site.await("in with second-secret")
	w.Gone(ui.Button("Stop replay"))

	t.Log("a journey is deleted after a question")
	toAddress()
	tabTo(t, w, "shift+Tab", "Browser")
	tabTo(t, w, "shift+Tab", "Tools width")
	tabTo(t, w, "Tab", "Browser")
	w.Keys("Right")
	w.Await(ui.Button("More for Greet"))
	choose("More for Greet", "Delete…")
	awaitFocus(t, w, "Cancel")
	w.Keys("shift+Tab")
	awaitFocus(t, w, "Close")
	pressEarlier("Delete")
	w.Gone(ui.Button("More for Greet"))
	if _, err := os.Stat(filepath.Join(dir, ".porthole/journeys/greet.json")); !os.IsNotExist(err) {
		t.Errorf("the journey's file: %v", err)
	}
}
