package e2e

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
)

const teaPage = `<title>Tea list</title><link rel="icon" href="data:,"><style>
	body { margin: 0; background: green; font: 16px sans-serif } @media (prefers-color-scheme: dark) { body { background: blue } }
	.at { position: absolute; box-sizing: border-box; margin: 0; width: 120px; height: 40px; background: white }
</style>
<button class="at" style="left: 20px; top: 20px" onclick="navigator.sendBeacon('/report?busy'); for (const end = Date.now() + 4000; Date.now() < end; ); report('free')">Brew</button>
<p class="at" style="left: 200px; top: 20px">Sencha, sencha</p><p class="at" style="left: 200px; top: 80px">More Sencha</p>
<a class="at" style="left: 20px; top: 80px" href="/prices" download="prices.csv">Prices</a>
<input class="at" style="left: 20px; top: 140px" aria-label="Editor" onkeydown="if (event.ctrlKey && event.key === 'f') { event.preventDefault(); report('own search') }">
<div class="at" style="left: 20px; top: 200px" draggable="true" ondragstart="event.dataTransfer.setData('text', 'x'); report('dragging')">Card</div>
<div class="at" style="left: 200px; top: 200px" ondragover="event.preventDefault()" ondrop="event.preventDefault(); report('dropped')">Bin</div>
<div class="at" style="left: 20px; top: 260px" onmousedown="return false" onpointerdown="this.setPointerCapture(event.pointerId); this.held = true" onpointerup="report('slid ' + (this.held && event.clientX))">Slider</div>
<script src="/tea.js"></script><script>
	onresize = () => report("size " + innerWidth + " " + innerHeight);
	onpageshow = () => {
		const opening = indexedDB.open("teas");
		let databases = 1;
		opening.onupgradeneeded = () => databases = 0;
		opening.onsuccess = () => {
			const had = ["had", localStorage.length, sessionStorage.length, databases, document.cookie.length].join(" ");
			localStorage.a = sessionStorage.a = document.cookie = "a=1";
			report(had);
			report("loaded at " + innerWidth);
		};
	};
	onpagehide = () => localStorage.a = 2;
	document.onselectionchange = () => report("selected in " + getSelection().anchorNode?.textContent);
	console.log("cart", { teas: [{ name: "Oolong", origin: { region: { farm: { owner: "Mei", password: "hunter2hunter2" } } } }] });
	console.error("Analytics are off");
	fetch("/api/teas");
</script>`

func TestEverydayBrowsing(t *testing.T) {
	t.Parallel()
	everydayBrowsing(t, "light", ui.Options{})
}

// drag uses the real pointer, and moves on the way as a hand does.
func drag(w *ui.Window, from, to image.Point) {
	w.MoveTo(from)
	w.Xdotool("mousedown", 1)
	for step := 1; step <= 6; step++ {
		w.MoveTo(from.Add(to.Sub(from).Mul(step).Div(6)))
	}
	w.Xdotool("mouseup", 1)
}

func everydayBrowsing(t *testing.T, look string, options ui.Options) {
	site := newReportingSite(t, map[string]string{"/{$}": teaPage, "/about": `<title>About us</title><script>report("about")</script>`, "/prices": "tea,3", "/api/teas": "[]"})
	site.mux.HandleFunc("/tea.js", func(http.ResponseWriter, *http.Request) {})
	options.Project, options.Agent, options.Size = pt.New(t, nil), scripted.NewAgent(t), image.Pt(1280, 720)
	w := ui.Open(t, options)
	shot := func(name string) { t.Helper(); w.Screenshot(name + "-" + look); w.CheckAccessibility() }
	choose := func(menu, item string) {
		t.Helper()
		w.Click(ui.Button(menu))
		w.Click(ui.Target{Selector: "[role^=menuitem]", Name: item})
	}
	background := func(want color.RGBA) { t.Helper(); awaitColour(t, w, inPage(w, 170, 5), want) }
	browseTo(w, site.URL)
	site.await("had 0 0 0 0")
	choose("Size and appearance", "Light")
	site.await("had 1 1 1 3")
	background(pageGreen)

	t.Log("a muted error stays away after F5")
	choose("Mute an error", "Analytics are off")
	w.Gone(ui.Button("Dismiss the errors"))
	w.ClickAt(inPage(w, 400, 150))
	w.Keys("F5")
	site.await("had 1 1 1 3")
	w.Await(ui.Button("Console 3"))
	w.Gone(ui.Button("Dismiss the errors"))

	t.Log("an object opens deeper than its line goes, without its password, and requests are filtered")
	w.Click(ui.Button("Console 3"))
	w.Click(ui.Target{Selector: "button.log-line", Text: "Oolong", Nth: new(0)})
	for _, key := range []string{"teas", "0", "origin", "region", "farm"} {
		w.Click(ui.Target{Selector: ".value-key", Text: key + ":"})
	}
	w.Await(ui.Target{Selector: ".value-plain", Text: `owner: "Mei"`})
	if shown := w.Read(ui.Role("region", "Details")); strings.Contains(shown, "hunter2") {
		t.Errorf("the object shows %s", shown)
	}
	shot("console-object")
	w.Click(ui.Target{Role: "button", Text: "Network"})
	w.Fill(ui.Role("textbox", "Filter"), "tea")
	w.See("/tea.js", "/api/teas")
	w.Click(ui.Role("checkbox", "Fetch/XHR"))
	w.Gone(ui.Text("/tea.js"))
	w.See("/api/teas")
	shot("network-fetch")
	w.Click(ui.Button("Close the drawer"))

	t.Log("Ctrl+F finds, unless the page has a search of its own")
	background(pageGreen)
	w.ClickAt(inPage(w, 80, 160))
	w.PageBox(ui.CSS("input:focus"))
	w.Keys("ctrl+f")
	site.await("own search")
	w.Gone(ui.Role("region", "Find"))
	w.ClickAt(inPage(w, 400, 150))
	w.PageBox(ui.CSS("body:not(:focus-within)"))
	w.Keys("ctrl+f")
	awaitFocus(t, w, "Find in the page")
	w.TypeKeys("sencha")
	w.See("3 matches")
	w.Keys("Return", "Return")
	site.await("selected in More Sencha")
	shot("find")
	w.TypeKeys("x")
	w.See("No matches")
	w.Keys("Escape")
	w.Gone(ui.Role("region", "Find"))

	t.Log("a pointer drag works right after an HTML5 drag")
	awaitColour(t, w, inPage(w, 135, 235), color.RGBA{255, 255, 255, 255})
	w.MoveTo(inPage(w, 80, 220))
	w.Xdotool("mousedown", 1, "mousemove_relative", 20, 0, "mousemove_relative", 20, 0)
	site.await("dragging")
	for x := 200; x < 260; x += 10 {
		w.MoveTo(inPage(w, x, 220))
	}
	w.Xdotool("mouseup", 1)
	site.await("dropped")
	drag(w, inPage(w, 40, 280), inPage(w, 300, 280))
	site.await("slid 300")

	t.Log("a download stays in the toolbar")
	w.ClickAt(inPage(w, 60, 90))
	w.Await(ui.Button("Downloads: prices.csv"))
	shot("download")
	choose("Downloads: prices.csv", "prices.csv")
	pt.Await(t, "its path is copied", func() bool { return filepath.Base(w.Clipboard()) == "prices.csv" })
	if data, err := os.ReadFile(w.Clipboard()); !strings.Contains(string(data), "tea,3") {
		t.Errorf("the download: %q, %v", data, err)
	}

	t.Log("a page that is busy still shows behind a dialog")
	w.Await(ui.Button("Downloads"))
	background(pageGreen)
	w.ClickAt(inPage(w, 80, 40))
	site.await("busy")
	choose("Browser menu", "Clear site data…")
	w.Await(ui.Role("img", "The page"))
	pt.Await(t, "the page's picture is behind the dialog", func() bool {
		behind := colourOnScreen(w, w.Box(pageArea).Max.Sub(image.Pt(9, 9)))
		return behind != pageGreen && behind.G > 40 && behind.R < 20
	})
	shot("clear-site-data")
	site.await("free")
	w.Click(ui.In(ui.Target{Role: "dialog"}, ui.Button("Clear")))
	site.await("had 0 0 0 0")

	t.Log("an area is dragged out, and drawn on")
	w.Click(targetButton)
	w.See("or drag an area")
	background(pageGreen)
	drag(w, inPage(w, 10, 10), inPage(w, 330, 130))
	canvas := w.Box(ui.Role("img", "The area"))
	onCanvas := func(x, y int) image.Point {
		return canvas.Min.Add(image.Pt((x-10)*canvas.Dx()/320, (y-10)*canvas.Dy()/120))
	}
	drag(w, onCanvas(60, 50), onCanvas(260, 100))
	awaitFocus(t, w, "Arrow 1")
	w.TypeKeys("Move it here")
	w.AwaitValue(ui.Role("textbox", "Arrow 1"), "Move it here")
	w.ClickAt(onCanvas(240, 50))
	awaitFocus(t, w, "Note 2")
	w.TypeKeys("Said twice")
	w.AwaitValue(ui.Role("textbox", "Note 2"), "Said twice")
	shot("drawing")
	w.Click(ui.Button("Done"))
	w.See("2 marks")
	w.Click(ui.Button("Draw on Area 320 × 120"))
	w.AwaitValue(ui.Role("textbox", "Arrow 1"), "Move it here")
	w.Click(ui.Button("Cancel"))
	shot("area-chip")
	options.Agent.Then(func(turn *scripted.Turn) {
		turn.Expect("arrow 1: Move it here", "note 2: Said twice", `on button "Brew"`, `on paragraph "More Sencha"`, "box: 320 × 120 at 10, 10", `link "Prices"`)
		if strings.Contains(turn.Text, `"Editor"`) || len(turn.Images) != 1 || !hasInk(turn.Images[0]) {
			turn.Fatalf("%d pictures, which must show the marks, with\n%s", len(turn.Images), turn.Text)
		}
		turn.Say("I see the arrow.")
	})
	w.Send("Like this")
	w.See("I see the arrow.")
	w.AwaitIdle()

	t.Log("a new tab has the focus in its address bar, which knows the earlier addresses")
	choose("Browser menu", "New tab")
	w.See("Open your app here")
	awaitFocus(t, w, "Address")
	w.TypeKeys(site.URL + "/about")
	w.Keys("Return")
	site.await("about")
	w.Await(ui.Button("About us"))
	w.Keys("ctrl+t")
	w.See("Open your app here")
	awaitFocus(t, w, "Address")
	w.Keys("Down")
	w.Await(ui.Target{Role: "option", Text: "About us"})
	shot("history")
	w.TypeKeys("tea li")
	w.Gone(ui.Target{Role: "option", Text: "About us"})
	w.Keys("Down", "Return")
	w.AwaitValue(addressBar, site.URL+"/")
	background(pageGreen)

	t.Log("the page fills the window, until the message box is needed")
	w.Keys("F11")
	w.Gone(ui.MessageBox)
	site.await(fmt.Sprint("size 1280 ", w.Box(pageArea).Dy()))
	choose("Browser menu", "Clear the address history")
	w.See("addresses are forgotten")
	shot("whole-window")
	w.Keys("ctrl+shift+m")
	awaitFocus(t, w, "Message")

	t.Log("a custom size, the dark scheme, the profile and the muted error outlive a restart")
	choose("Browser menu", "Manage profiles…")
	w.Click(ui.Button("New profile"))
	w.Fill(ui.Role("textbox", "Name"), "admin")
	w.Click(ui.Button("Create"))
	w.Await(ui.Button("Actions for admin"))
	w.Click(ui.Button("Close"))
	choose("Browser menu", "admin")
	site.await("had 0 0 0 0")
	choose("Size and appearance", "Dark")
	background(pageBlue)
	choose("Size and appearance", "Custom size…")
	w.Fill(ui.Target{Label: "Width"}, "500")
	w.Fill(ui.Target{Label: "Height"}, "400")
	shot("custom-size")
	w.Click(ui.Button("Use this size"))
	site.await("size 500 400")
	w.Restart()
	w.Await(ui.Button("500 × 400"))
	w.Await(ui.In(ui.CSS(".address"), ui.Text("admin")))
	site.await("loaded at 500")
	background(pageBlue)
	w.Click(ui.Button("Size and appearance"))
	w.Await(ui.Role("img", "The page"))
	shot("size-menu")
	w.Press("Escape")
	w.Await(ui.Button("Console 1"))
	w.Gone(ui.Button("Dismiss the errors"))
	w.Click(ui.Role("tab", "Context"))
	w.Await(ui.Button("Unmute Analytics are off"))
	shot("muted")
	w.Click(ui.Button("Unmute Analytics are off"))
	w.Gone(ui.Role("region", "Muted errors"))
	w.Keys("F5")
	w.See("1 new error in the browser")
	shot("error-chip")

	t.Log("the context menu ends with Inspect Element")
	background(pageBlue)
	w.MoveTo(inPage(w, 400, 150))
	w.Xdotool("click", 3)
	pt.Await(t, "the menu is open", func() bool { return colourOnScreen(w, inPage(w, 420, 170)) != pageBlue })
	w.Screenshot("context-menu-" + look)
	w.Keys("End", "Return")
	pt.Await(t, "the inspector", func() bool { return w.Command("xdotool", "search", "--name", "Web Inspector").Run() == nil })
}

// hasInk looks for the pink of a mark.
func hasInk(data []byte) bool {
	picture, err := png.Decode(strings.NewReader(string(data)))
	for y := 0; err == nil && y < picture.Bounds().Dy(); y++ {
		for x := range picture.Bounds().Dx() {
			if color.RGBAModel.Convert(picture.At(x, y)) == (color.RGBA{0xd6, 0x18, 0x7f, 0xff}) {
				return true
			}
		}
	}
	return false
}
