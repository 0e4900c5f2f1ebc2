package e2e

import (
	"fmt"
	"image"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
)

const greenPage = `<title>Green</title><body style="margin: 0; background: green">
	<input style="position: absolute; left: 0; top: 0; width: 200px; height: 40px" onclick="menu.style.display = 'block'; report('open')" onblur="menu.style.display = ''" oninput="report('typed ' + this.value)">
	<style>p { display: none; position: absolute; left: 300px; top: 0; margin: 0; width: 100px; height: 40px }</style><p id="menu">Suggestions</p>
	<a href="/blue" style="position: absolute; left: 0; top: 50px; width: 200px; height: 40px">Blue</a>
	<script>onkeydown = ({ key }) => {
		if (key !== "F8") return void report(key);
		report("busy");
		for (const end = Date.now() + 1000; Date.now() < end; );
		setTimeout(() => report("free"));
	}</script>
	<script>onresize = () => report("width " + innerWidth); onpageshow = () => report("green " + document.cookie.replace("=", " "))</script>`

const bluePage = `<title>Blue</title><body style="background: blue"><script>document.cookie = "seen=blue; max-age=9999"; report("blue")</script>`

func TestBrowserTab(t *testing.T) {
	t.Parallel()
	site := newReportingSite(t, map[string]string{"/{$}": greenPage, "/blue": bluePage})
	programs := t.TempDir()
	pt.Must(t, os.WriteFile(filepath.Join(programs, "xdg-open"), []byte(`#!/bin/sh`+"\n"+`echo "$1" > "$0.got"`), 0o700))
	w := ui.Open(t, ui.Options{Project: pt.New(t, nil), Size: image.Pt(1280, 720), Path: programs})
	w.See("Open your app here")
	w.Screenshot("browser-empty")
	w.CheckAccessibility()

	t.Log("the page fills its place, and follows the panel")
	w.Keys("ctrl+l")
	w.Await(ui.CSS("#address:focus"))
	w.TypeKeys(strings.TrimPrefix(site.URL, "http://"))
	w.Keys("Return")
	site.await("green ")
	area := w.Box(pageArea)
	awaitColour(t, w, area.Max.Sub(image.Pt(1, 1)), pageGreen)
	w.Resize(image.Pt(1200, 700))
	area = w.Box(pageArea)
	site.await(fmt.Sprint("width ", area.Dx()))
	awaitColour(t, w, image.Pt(area.Min.X, area.Max.Y-1), pageGreen)
	if colourOnScreen(w, image.Pt(area.Min.X-1, area.Max.Y-1)) == pageGreen || colourOnScreen(w, image.Pt(area.Min.X, area.Max.Y)) == pageGreen {
		t.Error("the page spills over its place")
	}
	middle := ui.Centre(area)

	t.Log("back, forward and reload")
	w.ClickAt(inPage(w, 50, 70))
	w.AwaitValue(addressBar, site.URL+"/blue")
	site.await("blue")
	w.Click(ui.Button("Back"))
	awaitColour(t, w, middle, pageGreen)
	w.Click(ui.Button("Forward"))
	awaitColour(t, w, middle, pageBlue)
	w.Keys("alt+Left")
	awaitColour(t, w, middle, pageGreen)
	w.Click(ui.Button("Reload"))
	site.await("green seen blue")

	w.Click(ui.Button("Open in your browser"))
	pt.Await(t, "the system's browser gets the address", func() bool {
		got, _ := os.ReadFile(filepath.Join(programs, "xdg-open.got"))
		return string(got) == site.URL+"/\n"
	})

	t.Log("Ctrl+Shift+B works while the page has the keyboard, and the page stays as it was")
	w.ClickAt(inPage(w, 50, 20))
	w.TypeKeys("a")
	site.await("typed a")
	w.Keys("ctrl+shift+b")
	w.Gone(pageArea)
	pt.Await(t, "the page to go", func() bool { return colourOnScreen(w, middle) != pageGreen })
	w.Await(ui.CSS("#composer:focus"))
	w.TypeKeys("hello")
	w.AwaitValue(ui.MessageBox, "hello")
	w.Keys("ctrl+shift+b")
	awaitColour(t, w, middle, pageGreen)

	t.Log("a menu that closes when the page loses the keyboard stays open for pointing")
	w.ClickAt(inPage(w, 150, 20))
	site.await("open")
	w.MoveTo(ui.Centre(w.Box(targetButton)))
	w.Await(ui.CSS("[aria-label='Point at an element']:hover"))
	w.Xdotool("click", 1)
	w.See("Click an element")
	w.ClickAt(inPage(w, 350, 20))
	w.Await(ui.Button("Remove paragraph “Suggestions”"))

	t.Log("no key is lost when the keyboard changes sides while the page is still busy with another")
	w.ClickAt(inPage(w, 150, 20))
	w.Keys("F8")
	site.await("busy")
	w.ClickAt(ui.Centre(w.Box(ui.MessageBox)))
	site.await("free")
	w.ClickAt(inPage(w, 150, 20))
	w.Keys("F9")
	site.await("F9")

	t.Log("another thread starts at the same address, in a page of its own with the same cookies")
	w.Keys("ctrl+n")
	site.await("green seen blue")
	browseTo(w, site.URL+"/?second")
	site.await("green seen blue")
	w.Keys("ctrl+Next")
	w.AwaitValue(addressBar, site.URL+"/")
	awaitColour(t, w, middle, pageGreen)
	w.ClickAt(inPage(w, 150, 20))
	w.TypeKeys("b")
	site.await("typed ab")

	t.Log("a menu is not hidden behind the page, and sets its width and zoom")
	w.Click(ui.Button("Size and appearance"))
	w.Await(ui.Role("img", "The page"))
	item := w.Box(ui.Role("menuitemradio", "Phone, 390 px"))
	pt.Await(t, "the menu to show", func() bool { return colourOnScreen(w, item.Min.Add(image.Pt(3, 12))) != pageGreen })
	if got := colourOnScreen(w, middle.Add(image.Pt(0, 200))); got.G < 120 || got.R > 8 {
		t.Errorf("the page's picture does not stand in: %v", got)
	}
	w.Screenshot("browser-menu")
	w.ClickAt(ui.Centre(item))
	site.await("width 390")
	w.Screenshot("browser-phone")
	for label, width := range map[string]int{"Tablet": 768, "Desktop": 1280} {
		w.Click(ui.Button("Size and appearance"))
		w.Click(ui.Role("menuitemradio", fmt.Sprintf("%s, %d px", label, width)))
		site.await(fmt.Sprint("width ", width))
	}
	w.Keys("ctrl+equal")
	w.Await(ui.Button("110%"))
	site.await(fmt.Sprint("width ", area.Dx()*10/11))
	w.Click(ui.Button("110%"))
	site.await(fmt.Sprint("width ", area.Dx()))

	t.Log("a size that an agent has set is shown, and can be reset")
	resizeAsAgent.Call(w, image.Pt(400, 844))
	site.await("width 400")
	w.Click(ui.Button("400 × 844"))
	site.await(fmt.Sprint("width ", area.Dx()))

	t.Log("a page whose server is down says so, and loads when it is back")
	site.CloseClientConnections()
	site.Close()
	w.Click(ui.Button("Reload"))
	w.See("is not answering")
	w.Gone(spinner)
	w.Screenshot("browser-server-down")
	listener, err := net.Listen("tcp", site.Listener.Addr().String())
	pt.Must(t, err)
	site.Server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: site.mux}}
	site.Start()
	site.await("green seen blue")
	awaitColour(t, w, middle, pageGreen)

	t.Log("the address and the cookies survive a restart")
	w.Restart()
	w.AwaitValue(addressBar, site.URL+"/")
	site.await("green seen blue")

	t.Log("WebKit's inspector opens")
	awaitColour(t, w, middle, pageGreen)
	w.Keys("F12")
	pt.Await(t, "the inspector", func() bool { return w.Command("xdotool", "search", "--name", "Web Inspector").Run() == nil })
}
