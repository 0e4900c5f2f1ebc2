package pointing

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"net/http"
	"strings"
	"testing"

	pt "porthole/app/project/projecttest"
	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/browserpane/engine"
)

// The page writes down every event that it hears.
const listening = `<script>
	for (const type of ["pointermove", "pointerover", "pointerdown", "pointerup", "mousemove", "mouseover", "mousedown", "mouseup", "click", "keydown", "keyup", "focusin", "focusout"])
		addEventListener(type, () => document.documentElement.dataset.heard += " " + type, true);
	document.documentElement.dataset.heard = "";
</script>`

func expectIn(t *testing.T, pick browserpane.Pick, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(pick.String(), text) {
			t.Errorf("no %q in\n%s", text, pick)
		}
	}
}

func colourAt(picture image.Image, x, y int) color.RGBA {
	return color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)
}

func TestPickCarriesTheElementAndThePageSeesNothing(t *testing.T) {
	t.Parallel()
	page := browsertest.HTML(listening + `<style>
		body { margin: 0; background: white } a:hover { background: red }
		a { position: absolute; left: 100px; top: 50px; width: 200px; height: 40px; background: blue; font: 20px serif }
	</style><a href="/away" class="css-1x2y3z pay">Pay now</a><a style="top: 200px">Other</a>`)
	origin := browsertest.ServeHandler(t, page)
	p := visit(t, origin)
	for _, address := range []string{origin + "/local", browsertest.Remote(origin) + "/remote"} {
		p.open(address)
		pick := p.pickAt(image.Pt(250, 70))
		expectIn(t, pick, `element: link "Pay now"`, "page: "+address, "selector: a.pay\n", "box: 200 × 40 at 100, 50 in a 1280 × 720",
			"position: absolute", "padding: 0px", "background-color: rgb(0, 0, 255)", "font-size: 20px", `html: <a href="/away"`)
		if size := pick.Picture.Bounds().Size(); size != image.Pt(248, 88) {
			t.Errorf("the picture is %v", size)
		}
		if inside, outline := colourAt(pick.Picture, 200, 44), colourAt(pick.Picture, 22, 44); inside != (color.RGBA{0, 0, 255, 255}) || outline != (color.RGBA{255, 255, 255, 255}) {
			t.Errorf("the picture has %v inside the element and %v where the outline was", inside, outline)
		}
		p.startPicking()
		p.press("Escape")
		if err := receive(t, p.ended); !errors.Is(err, browserpane.ErrNotPicked) {
			t.Errorf("Escape gave %v", err)
		}
		if got := p.read(`location.href + document.documentElement.dataset.heard + " " + document.documentElement.childElementCount`); got != address+" 2" {
			t.Errorf("the page reacted: %s", got)
		}
		p.click(image.Pt(250, 70), 0)
		p.await(`location.pathname === "/away"`)
	}
}

func TestPickAwkwardElements(t *testing.T) {
	t.Parallel()
	inner := browsertest.Serve(t, `<body style="margin: 0"><p id="deep" style="margin: 20px; height: 30px; background: lime" onclick="this.remove()">Framed</p>`)
	p := visit(t, browsertest.Serve(t, `<body style="margin: 0">
		<iframe style="display: block; border: 5px solid; padding: 10px; margin: 50px" src="`+browsertest.Remote(inner)+`"></iframe>
		<button id="off" disabled>Off</button> <button id="faded" disabled style="pointer-events: none">Faded</button>
		<svg width="60" height="60"><circle cx="30" cy="30" r="20"/></svg>
		<x-card style="display: inline-block"><template shadowrootmode="open"><div><div><b>Shadowed</b></div></div></template></x-card>
		<ul><li>Same</li><li>Same</li></ul> <ul><li>Same</li><li id="1:a">Same</li></ul> <i id="twin">One</i> <i id="twin" title="2">Two</i>`))
	for selector, want := range map[string]string{
		"#off": "selector: #off\n", "#faded": "selector: #faded\n", "svg": "selector: circle\n", "x-card": "selector: b\nin the shadow root of: x-card\n",
	} {
		expectIn(t, p.pickAt(p.centre(selector)), want)
	}
	for _, selector := range []string{"ul li", "[id='1:a']", "[title='2']"} {
		pick := p.pickAt(p.centre(selector))
		if p.read(fmt.Sprintf(`((all) => all.length === 1 && all[0] === $(%q))(document.querySelectorAll(%q))`, selector, pick.Selector)) != "true" {
			t.Errorf("%q does not match %s alone", pick.Selector, selector)
		}
	}
	for range 2 {
		framed := p.pickAt(image.Pt(200, 100))
		expectIn(t, framed, "frame: "+browsertest.Remote(inner), "selector: #deep\n", "box: 260 × 30 at 85, 85")
		if got := colourAt(framed.Picture, 250, 40); got != (color.RGBA{0, 255, 0, 255}) {
			t.Errorf("the framed element's picture shows %v", got)
		}
	}
}

func TestPickUnderAStrictPolicy(t *testing.T) {
	t.Parallel()
	p := visit(t, browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; require-trusted-types-for 'script'")
		browsertest.HTML(`<h1>Strict</h1>`)(w, r)
	})))
	expectIn(t, p.pickAt(p.centre("h1")), `heading "Strict"`)
	if logged := p.pane.Console(0); len(logged) > 0 {
		t.Errorf("picking logged %+v", logged)
	}
}

func TestKeysWalkAndShiftAddsMore(t *testing.T) {
	t.Parallel()
	p := visit(t, browsertest.Serve(t, `<main><section id="card"><h2>Title</h2><p id="price">$9</p></section></main>`))
	p.startPicking()
	for _, step := range []struct{ keys, want string }{{"", "#price"}, {"ArrowUp ArrowUp", "main"}, {"ArrowDown", "#card"}, {"ArrowDown ArrowLeft", "h2"}} {
		for key := range strings.FieldsSeq(step.keys) {
			p.press(key)
		}
		if step.keys == "" {
			p.click(p.centre("#price"), engine.Shift)
		} else {
			pt.Must(t, p.view.Key(engine.KeyEvent{Key: "Enter", Modifiers: engine.Shift}))
		}
		if got := receive(t, p.picks).Selector; got != step.want {
			t.Errorf("after %q the pick is %s, want %s", step.keys, got, step.want)
		}
	}
	p.picker.Key("Escape", false)
	pt.Must(t, receive(t, p.ended))
}

func TestTabWalksInTheOrderOfTheDocument(t *testing.T) {
	t.Parallel()
	p := visit(t, browsertest.Serve(t, `<form><label id="name">Name <input autofocus></label><b hidden>No</b><button>Add</button></form>
		<div><p style="position: fixed; top: 200px">Saved</p></div>`))
	p.await(`$("input:focus")`)
	p.startPicking()
	for _, step := range []struct {
		held engine.Modifiers
		tabs int
		want string
	}{{0, 1, "input"}, {0, 2, "p"}, {engine.Shift, 1, "button"}, {engine.Shift, 2, "#name"}} {
		for range step.tabs {
			pt.Must(t, p.view.Key(engine.KeyEvent{Key: "Tab", Modifiers: step.held}))
		}
		pt.Must(t, p.view.Key(engine.KeyEvent{Key: "Enter", Modifiers: engine.Shift}))
		if got := receive(t, p.picks).Selector; got != step.want {
			t.Fatalf("the pick is %s, want %s", got, step.want)
		}
	}
	p.press("Escape")
	pt.Must(t, receive(t, p.ended))
}

func TestMenusAndModalsStayOpen(t *testing.T) {
	t.Parallel()
	p := visit(t, browsertest.Serve(t, `<style>nav { width: 200px } nav ul { display: none; margin: 0 } @media screen { nav:hover ul { display: block } }</style>
		<button id="open" popovertarget="pop">Open</button><div id="pop" popover><p id="tip">Tip</p></div>
		<button id="ask" onclick="modal.showModal()">Ask</button><dialog id="modal" onclick="this.close()"><button id="sure" disabled>Sure</button></dialog>
		<nav>Menu<ul><li id="item">Item</li></ul></nav>`))
	p.move(p.centre("nav"))
	p.await(`$("#item").offsetHeight`)
	expectIn(t, p.pickAt(p.centre("#item")), "selector: #item\n")
	p.move(image.Pt(900, 600))
	p.await(`!$("#item").offsetHeight`)

	for _, test := range [][3]string{{"#open", "#tip", `$(":popover-open #tip")`}, {"#ask", "#sure", `$("dialog:modal")`}} {
		p.click(p.centre(test[0]), 0)
		p.await(test[2])
		expectIn(t, p.pickAt(p.centre(test[1])), "selector: "+test[1]+"\n")
		p.pickAt(image.Pt(5, 700))
		p.startPicking()
		p.press("Escape")
		if err := receive(t, p.ended); !errors.Is(err, browserpane.ErrNotPicked) {
			t.Errorf("Escape gave %v", err)
		}
		if p.read("!!"+test[2]) != "true" {
			t.Errorf("%s has closed", test[2])
		}
	}

	libraries := browsertest.ServeHandler(t, http.FileServer(http.Dir("../fixtures/hardpages/dist")))
	for page, item := range map[string]string{"radix-menu": "[role=menuitem]", "radix-select": "[role=option]", "radix-dialog": "[role=dialog] h2", "react-select": "[role=option]"} {
		p.open(libraries + "/?page=" + page)
		p.click(p.centre("[aria-haspopup], [role=combobox]"), 0)
		p.await(fmt.Sprintf(`$(%q)?.getBoundingClientRect().top > 0`, item))
		if pick := p.pickAt(p.centre(item)); pick.Text != p.read(fmt.Sprintf("$(%q)?.textContent", item)) {
			t.Errorf("%s: picked %q, or its menu has closed", page, pick.Text)
		}
	}
}

func TestPickLeavesPasswordsOut(t *testing.T) {
	t.Parallel()
	p := visit(t, browsertest.Serve(t, `<form style="width: 300px"><input id="pw" type="password" style="background: white"
		oninput="this.setAttribute('value', this.value); echo.textContent = this.value"><button type="button" onclick="pw.type = 'text'">Show</button><p id="echo"></p></form>`))
	p.click(p.centre("#pw"), 0)
	p.await(`document.activeElement.id === "pw"`)
	p.view.InsertText("tr0ub4dor&3")
	p.await(`$("#echo").textContent`)
	p.click(p.centre("button"), 0)
	p.await(`$("#pw").type === "text"`)

	field := p.pickAt(p.centre("#pw"))
	p.startPicking()
	p.move(p.centre("#echo"))
	p.press("ArrowUp")
	p.press("Enter")
	for _, pick := range []browserpane.Pick{field, receive(t, p.picks)} {
		if strings.Contains(pick.String(), "tr0ub") {
			t.Errorf("the password is in\n%s", pick)
		}
	}
	for x := range 60 {
		if got := colourAt(field.Picture, 12+x, 18); got != (color.RGBA{128, 128, 128, 255}) {
			t.Fatalf("the field is not painted over: %v", got)
		}
	}
}
