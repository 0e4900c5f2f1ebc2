package workbench_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"porthole/browserpane"
	"porthole/browserpane/outline"
	"porthole/journeys/journeytest"
	"porthole/journeys/replay"
)

// ref finds an element's ref as an agent would, in the snapshot.
func (f *fixture) ref(line string) string {
	f.t.Helper()
	outline, err := f.page.Outline(f.t.Context(), browserpane.Target{})
	f.must(err)
	text, _ := outline.Render("", 1)
	found := regexp.MustCompile(regexp.QuoteMeta(line)+` \[(e\d+)\]`).FindAllStringSubmatch(text, -1)
	if found == nil {
		f.t.Fatalf("no %s in\n%s", line, text)
	}
	return found[len(found)-1][1]
}

func TestDurableTargets(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	const twin = `<button>Go</button>`
	f.app.Page("/inner", `<button data-it>Go</button>`)
	for i, c := range []struct{ page, want, warning string }{
		{`<button data-it data-testid="go" id="run">Go</button>`, `testid "go"`, ""},
		{`<button data-it id="run">Go</button>`, `selector "#run"`, ""},
		{`<button data-it id="radix-:r1:" data-testid="row-4711" class="css-1x2y3z">Go</button>`, `button "Go"`, ""},
		{`<label>E-mail <input data-it id="input-17"></label>`, `label "E-mail"`, ""},
		{`<div data-it onclick="">Open the menu</div>`, `"Open the menu"`, ""},
		{`<article><h2>Sencha</h2>` + twin + `</article><article><h2>Oolong</h2><button data-it>Go</button></article>`, `button "Go" in article "Oolong"`, ""},
		{`<table><tr id="r1041"><td>1041<td>Ann<td>` + twin + `<tr id="r1042"><td>1042<td>Bob<td><button data-it>Go</button></table>`, `button "Go" in row with "Bob"`, ""},
		{`<ul><li><input type="checkbox">Milk<li><input type="checkbox" data-it>Tea</ul>`, `checkbox in listitem with "Tea"`, ""},
		{`<table>` + strings.Repeat(`<tr><td>Ann<td>`+twin, 60) + `<tr><td>Bob<td><button data-it>Go</button></table>`, `button "Go" in row with "Bob"`, ""},
		{`<table>` + strings.Repeat(`<tr><td>Ann<td>`+twin, 60) + `<tr><td>Bob<td><button data-it>Undo</button></table>`, `button "Undo"`, ""},
		{twin + `<nav><button data-it>Go</button></nav>`, `button "Go" in navigation`, ""},
		{`<ul><li>Ann <a href="#1">Order 1041</a><li>Bob <a href="#2" data-it>Order 1042</a></ul>`, `link in listitem with "Bob"`, ""},
		{`<ul><li>1041 ` + twin + `<li>1042 <button data-it>Go</button></ul>`, `button "Go" in listitem with "1042"`, "number"},
		{`<div class="card"><b>Ann</b>` + twin + `</div><div class="card"><b>Bob</b><button data-it>Go</button></div>`, `button "Go" in selector "div.card" with "Bob"`, "CSS"},
		{`<table><tr><th><a href="#">Book 143</a><td>Ann<td><input><tr><th><a href="#">Book 147</a><td>Bob<td><input data-it></table>`, `textbox in row with "Book 147"`, "number"},
		{`<table><tr><th><a href="#">Book 143</a><td>Ann<tr><th><a href="#" data-it>Book 147</a><td>Bob</table>`, `link in row with "Book 147"`, "number"},
		{`<table><tr><td>Room 101<td>Ann ` + twin + `<tr><td>Room 102<td>Bob <button data-it>Go</button></table>`, `button "Go" in row with "Room 102"`, "number"},
		{`<table><tr><td>Open<td>Assam<td>` + twin + `<tr><td>Open<td>Oolong<td>` + twin + `<tr><td>Paid<td>Sencha<td><button data-it>Go</button></table>`, `button "Go" in row with "Sencha"`, ""},
		{`<table><tr><th>Green tea<td>Ann<td>` + twin + `<tr><th>Tea<td>Bob<td><button data-it>Go</button></table>`, `button "Go" in row with "Bob"`, "may not identify"},
		{twin + `<button data-it class="port-hovered jp-mod-selected isOpen out-port">Go</button>`, `selector "button.out-port"`, "CSS"},
		{twin + `<button data-it class="port-hovered">Go</button>`, `selector "button:nth-child(2)"`, "position"},
		{`<form><input type="hidden" name="labels"><input data-it aria-label="Search"></form>`, `label "Search"`, ""},
		{`<div contenteditable data-it><p>package main</p></div>`, `textbox`, ""},
		{twin + `<button data-it class="Button_root__a1B2c primary">Go</button>`, `selector "button.primary"`, "CSS"},
		{twin + `<button data-it>Go</button>`, `selector "button:nth-child(2)"`, "position"},
		{twin + `<iframe title="Preview" src="/inner"></iframe>`, `button "Go" in iframe "Preview"`, ""},
		{`<p id="host"></p><script>host.attachShadow({mode: "open"}).innerHTML = "<button data-it>Deep</button>"</script>`, `button "Deep"`, ""},
	} {
		path := fmt.Sprint("/case", i)
		f.app.Page(path, c.page)
		f.agent(open(path))
		it, err := f.page.Inspect(t.Context(), browserpane.Target{Selector: "[data-it]"})
		f.must(err)
		f.agent(`{"action": "hover", "ref": "` + it.Ref + `"}`)
		items := f.Draft().Items
		last := items[len(items)-1]
		if got := last.Step.Target.String(); got != c.want || (c.warning == "") != (last.Warning == "") || !strings.Contains(last.Warning, c.warning) {
			t.Errorf("%s\n got %s (%s)\nwant %s (%s)", c.page, got, last.Warning, c.want, c.warning)
		}
	}
}

func TestTheAgentsStepsAreRecordedDurably(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.project.File("label.txt", "Sencha")
	f.agent(open("/"))
	onRef := func(action, line, more string) {
		f.agent(`{"action": "` + action + `", "ref": "` + f.ref(line) + `"` + more + `}`)
	}
	onRef("click", `button "Follow"`, "")
	onRef("fill", `textbox "Name *"`, `, "value": "{{Ann}}"`)
	onRef("click", `button "Delete"`, "")
	f.agent(`{"action": "dialog", "accept": true}`, click("Tea desk"), `{"action": "hover", "text": "More"}`, click("Archive"),
		`{"action": "upload", "label": "Label file", "files": ["`+f.project.Dir()+`/label.txt"]}`,
		`{"action": "extract", "selector": "p > span:only-of-type", "as": "sum"}`,
		`{"action": "click", "text": "No such offer", "skipIfMissing": true}`)
	if _, err := f.Perform(t.Context(), f.performer(), f.step(`{"action": "click", "text": "Nothing", "timeout": 50}`), replay.Hooks{}); err == nil {
		t.Error("clicked on nothing")
	}
	f.wantDraft(
		`{"action": "open", "url": "/"}`,
		`{"action": "click", "role": "button", "name": "Follow"}`,
		`{"action": "fill", "label": "Name *", "value": "{{{{Ann}}"}`,
		`{"action": "click", "role": "button", "name": "Delete", "within": {"role": "row", "text": "Bob"}}`,
		`{"action": "dialog", "accept": true}`,
		`{"action": "click", "text": "Tea desk"} · did nothing`,
		`{"action": "hover", "text": "More"}`,
		`{"action": "click", "text": "Archive"}`,
		`{"action": "upload", "label": "Label file", "files": ["label.txt"]}`,
		`{"action": "extract", "testid": "total", "as": "sum"} · took "$0"`,
		`{"action": "click", "text": "No such offer", "skipIfMissing": true}`)

	journeytest.WantError(t, f.Insert(t.Context(), f.page, 0, f.step(`{"action": "expect", "text": "Bob", "timeout": 50}`)), "is not true now")
	saved := f.saveAndReplay("Tidy up", "Unfollow")
	journeytest.WantText(t, strings.Join(saved.Notes, "\n"), "dropped 1 of", `step 4, click button "Delete" in row with "Bob", is gated`)
	if saved.Entry.File != ".porthole/journeys/tidy-up.json" || len(f.Draft().Items) > 0 {
		t.Errorf("saved as %s, leaving %d steps", saved.Entry.File, len(f.Draft().Items))
	}
}

func TestAClickByCoordinatesIsRecordedAsItsElement(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.app.Page("/map", `<body style="margin: 0"><button aria-label="Zoom" style="display: block; width: 50px; height: 50px" onclick="window.quiet = 1">
		<svg width="30" height="30"><rect width="30" height="30"/></svg></button><canvas data-testid="map"></canvas>`)
	f.agent(open("/map"), `{"action": "click", "x": 25, "y": 25}`, `{"action": "click", "x": 40, "y": 70}`)
	f.wantDraft(`{"action": "open", "url": "/map"}`,
		`{"action": "click", "role": "button", "name": "Zoom"}`,
		`{"action": "click", "testid": "map", "x": 40, "y": 20}`)
}

func TestAPasswordNeverReachesTheDraftOrTheFile(t *testing.T) {
	f := setUp(t)
	t.Setenv("PORTHOLE_SECRET_PASSWORD", "another app's")
	for who, do := range map[string]func(...string){"agent": f.agent, "person": f.person} {
		f.agent(open("/sign-in"))
		f.StartRecording(f.pane)
		do(`{"action": "fill", "label": "User", "value": "ann"}`,
			`{"action": "type", "label": "Password", "value": "`+journeytest.Password+`"}`, `{"action": "press", "keys": "Enter"}`)
		f.StopRecording()
		saved := f.saveAndReplay(who, "Signed in")
		journeytest.WantText(t, string(saved.Entry.Journey.Format()), `"value": "{{secret.PASSWORD_2}}"`)
		stored, _ := json.Marshal([]any{f.stored, saved})
		if strings.Contains(string(stored), journeytest.Password[:4]) {
			t.Errorf("the %s's password is in %s", who, stored)
		}
	}
}

func TestASecretIsLeftOutOfStepsThatDidNotTypeIt(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.agent(open("/sign-in"), `{"action": "fill", "label": "Old password", "value": "never typed", "skipIfMissing": true}`,
		`{"action": "press", "label": "Password", "keys": "p i n 1"}`, open("/?token=abcdef123456"))
	stored, _ := json.Marshal(f.stored)
	for _, secret := range []string{"never typed", "p i n", "abcdef"} {
		if strings.Contains(string(stored), secret) {
			t.Errorf("%q is in %s", secret, stored)
		}
	}
}

func TestThePersonsStepsAreRecorded(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.project.File("label.txt", "Sencha")
	f.person(open("/"))
	f.StartRecording(f.pane)
	f.person(click("Follow"), click("Tea desk"),
		`{"action": "click", "label": "Name"}`, `{"action": "type", "value": "Annn"}`, `{"action": "press", "keys": "Backspace"}`,
		`{"action": "press", "label": "Size", "keys": "ArrowDown"}`, click("Gift wrap"),
		`{"action": "type", "placeholder": "Search", "value": "tea"}`, `{"action": "press", "keys": "Enter"}`,
		`{"action": "hover", "text": "More"}`, click("Archive"), click("Receipt"),
		`{"action": "click", "text": "Delete", "nth": 1}`)
	f.must(f.pane.AnswerDialog(true, ""))
	f.StopRecording()
	f.person(click("Unfollow"))
	f.wantDraft(
		`{"action": "click", "role": "button", "name": "Follow"}`,
		`{"action": "click", "role": "heading", "name": "Tea desk"} · did nothing`,
		`{"action": "fill", "label": "Name *", "value": "Ann"}`,
		`{"action": "fill", "label": "Size", "value": "Large"}`,
		`{"action": "fill", "label": "Gift wrap", "value": "true"}`,
		`{"action": "fill", "role": "textbox", "name": "Search", "value": "tea"}`,
		`{"action": "press", "role": "textbox", "name": "Search", "keys": "Enter"}`,
		`{"action": "hover", "text": "More"}`,
		`{"action": "click", "role": "button", "name": "Archive"}`,
		`{"action": "download", "role": "link", "name": "Receipt"}`,
		`{"action": "click", "role": "button", "name": "Delete", "within": {"role": "row", "text": "Bob"}}`,
		`{"action": "dialog", "accept": true}`)
	f.saveAndReplay("By hand", "Searched tea Archived")
}

func TestADialogFromBeforeTheRecordingIsLeftOut(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.app.Page("/ask", `<script>onhashchange = () => confirm("Sure?")</script>`)
	f.person(open("/ask"))
	f.page.Release()
	f.must(f.pane.Navigate(f.app.URL + "/ask#now"))
	journeytest.Await(t, "the dialog", func() bool { return f.pane.State().Dialog != nil })
	f.StartRecording(f.pane)
	f.must(f.pane.AnswerDialog(true, ""))
	f.StopRecording()
	f.wantDraft()
}

func TestScriptedHoversDragsAndEditorsAreRecordedAcrossPages(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.app.Page("/start", `<p style="margin-top: 400px"><a href="/board">Board</a>`) // the pointer must not rest where Actions will be
	f.app.Page("/board", `<button id="r1" onpointerenter="portal.innerHTML = '<button onclick=say(this)>Rename</button>'">Actions</button>
		<section><div><p style="user-select: none" onpointerdown="window.held = this">Card</p></div>
		<div><p onpointerup="window.held && say(this)">Done</p></div></section>
		<p ondblclick="say(this)">Title</p><div contenteditable aria-label="Notes" oninput="log.dataset.notes = 1"></div>
		<div id="portal"></div><p id="log">Log:</p><script>function say(el) { log.append(" " + el.textContent) }</script>`)
	f.StartRecording(f.pane)
	f.page.Release()
	f.must(f.pane.Navigate(f.app.URL + "/start"))
	var err error
	f.page, err = f.pane.Guard().Drive(t.Context(), "test")
	f.must(err)
	f.person(click("Board"), `{"action": "hover", "text": "Actions"}`, click("Rename"),
		`{"action": "drag", "text": "Card", "to": {"text": "Done"}}`, `{"action": "click", "text": "Title", "clicks": 2}`,
		`{"action": "type", "label": "Notes", "value": "Hi"}`)
	f.StopRecording()
	f.wantDraft(
		`{"action": "open", "url": "/start"}`,
		`{"action": "click", "role": "link", "name": "Board"}`,
		`{"action": "hover", "role": "button", "name": "Actions"}`,
		`{"action": "click", "role": "button", "name": "Rename"}`,
		`{"action": "drag", "text": "Card", "to": {"text": "Done"}}`,
		`{"action": "click", "text": "Title", "clicks": 2}`,
		`{"action": "fill", "role": "textbox", "name": "Notes", "value": "Hi"}`)
	f.saveAndReplay("Board", "Rename Done Title")
}

func TestADragBetweenPositionsIsRecordedAndReplayed(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.app.Page("/pad", `<body style="margin: 0"><div data-testid="pad" style="height: 99px" onpointerdown="out.append(' ', event.clientX)"
		onpointerup="out.append('-', event.clientX)"></div><p id="out">Lines`)
	steps := []string{
		open("/pad"), `{"action": "drag", "testid": "pad", "x": 5, "y": 5, "to": {"testid": "pad", "x": 70, "y": 5}}`,
		`{"action": "drag", "x": 20, "y": 50, "to": {"x": 90, "y": 50}}`,
	}
	f.agent(steps...)
	f.wantDraft(steps[0], steps[1], steps[2]+" · it is recorded by its coordinates")
	f.saveAndReplay("Pad", "Lines 5-70 20-90")
}

func TestSuggestedChecksAreTrue(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.agent(open("/"))
	for selector, want := range map[string]string{
		"[data-testid=total]": `expect testid "total" with "$0"`,
		"[type=checkbox]":     `expect label "Gift wrap" unchecked`,
		"select":              `expect label "Size" value "Small"`,
	} {
		suggestions, err := f.Suggest(t.Context(), f.page, browserpane.Target{Selector: selector})
		f.must(err)
		if suggestions[0].Text != want {
			t.Errorf("%s: %+v", selector, suggestions)
		}
		for _, suggestion := range suggestions {
			f.must(f.Insert(t.Context(), f.page, 0, f.step(suggestion.JSON)))
		}
	}
}

func TestThePersonsDragsOnACanvasAndASliderHavePositions(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.app.Page("/pad", `<body onpointerup="out.append(' ', event.clientX)" style="margin: 0; user-select: none">
		<canvas id="pad" style="display: block"></canvas>
		<div id="track" style="width: 200px; height: 20px"><div role="slider" style="width: 20px; height: 20px"></div></div><p id="out">At`)
	f.agent(open("/pad"))
	f.StartRecording(f.pane)
	steps := []string{
		`{"action": "drag", "selector": "#pad", "x": 5, "y": 5, "to": {"selector": "#pad", "x": 70, "y": 40}}`,
		`{"action": "drag", "selector": "#track", "x": 10, "y": 10, "to": {"selector": "#track", "x": 150, "y": 10}}`,
	}
	f.person(steps...)
	f.StopRecording()
	f.wantDraft(append([]string{open("/pad")}, steps...)...)
	f.saveAndReplay("Pad", "At 70 150")
}

func TestWhatAHoverShowsAndAFillChoosesIsRecordedToReplay(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.app.Page("/teas", `<style>li button { visibility: hidden } li:hover button { visibility: visible }</style>
		<ul><li>Assam <button onclick="out.append(' Assam')">Pin</button><li>Sencha <button onclick="out.append(' Sencha')">Pin</button></ul>
		<input aria-label="Town" role="combobox" aria-controls="towns" oninput="towns.hidden = false" onkeydown="if (towns.hidden) out.append(' sent')">
		<div id="towns" role="listbox" hidden onmousedown="return false" onclick="hidden = true; out.append(' Oslo')"><p role="option">Oslo</div><p id="out">Did`)
	f.agent(open("/teas"))
	page, err := f.page.Outline(t.Context(), browserpane.Target{})
	f.must(err)
	sencha := slices.IndexFunc(page.Lines, func(line outline.Line) bool { return line.Name == "Sencha" })
	f.agent(`{"action": "click", "ref": "`+page.Lines[sencha+1].Ref+`"}`, `{"action": "fill", "label": "Town", "value": "Oslo"}`, `{"action": "press", "keys": "Enter"}`)
	f.saveAndReplay("Teas", "Did Sencha Oslo sent")
}
