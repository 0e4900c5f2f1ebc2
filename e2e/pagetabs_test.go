package e2e

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"porthole/app/core"
	pt "porthole/app/project/projecttest"
	"porthole/app/threads"
	ui "porthole/e2e/harness"
)

const askingPage = `<title>Asking</title>
	<button onclick="report('confirmed ' + confirm('Delete <b>all</b>?'))">Confirm</button>
	<button onclick="report('named ' + prompt('Your name?', 'Ann'))">Prompt</button>
	<button onclick="alert('Saved <i>it</i>'); report('alerted')">Alert</button>
	<button onclick="onbeforeunload = (event) => event.preventDefault(); report('guarded')">Guard</button>
	<button onclick="window.open('/blue')">Popup</button>
	<button onclick="navigator.sendBeacon('/report?looping'); for (;;);">Loop</button> <a href="/blue" download="blue.html">Download</a>
	<script>report("cookies " + document.cookie.replace("=", " "))</script>`

// pageProcesses lists the web processes of panes, which is all but the first: that is the window's own.
func pageProcesses(w *ui.Window) ui.Family { return w.Family().Named("WebKitWebProces").ByAge()[1:] }

func TestTabsDialogsProfilesAndHosts(t *testing.T) {
	t.Parallel()
	site := newReportingSite(t, map[string]string{"/{$}": askingPage, "/blue": bluePage})
	w := ui.Open(t, ui.Options{Project: pt.New(t, nil), Size: image.Pt(1280, 720), Dark: true})
	press := func(name string) { w.ClickAt(ui.Centre(w.PageBox(ui.Button(name)))) }
	browseTo(w, site.URL)
	site.await("cookies ")

	t.Log("the person answers the page's dialogs")
	press("Confirm")
	w.See("Delete <b>all</b>?")
	w.Click(ui.Button("Cancel"))
	site.await("confirmed false")
	w.Gone(ui.Button("OK"))
	press("Prompt")
	w.AwaitValue(ui.Role("textbox", "Your answer"), "Ann")
	w.Screenshot("browser-dialog")
	w.Await(ui.CSS(".page-notice input:focus"))
	w.Keys("ctrl+a")
	w.TypeKeys("Bo")
	w.Keys("Return")
	site.await("named Bo")
	w.Gone(ui.Button("OK"))

	press("Alert")
	w.See("The page says: Saved <i>it</i>")
	w.Click(ui.Button("OK"))
	site.await("alerted")
	w.Gone(ui.Button("OK"))
	press("Guard")
	site.await("guarded")
	for _, answer := range []string{"Stay", "Leave"} {
		w.Click(ui.Button("Reload"))
		w.Click(ui.Button(answer))
		w.Gone(ui.Button(answer))
	}
	site.await("cookies ")

	t.Log("a new tab is blank, and a popup is a tab too")
	w.Click(ui.Button("Browser menu"))
	w.Click(ui.Role("menuitem", "New tab"))
	w.See("Open your app here")
	w.Click(ui.Button("Close New tab"))
	w.AwaitValue(addressBar, site.URL+"/")
	press("Popup")
	w.Await(ui.Button("Blue"))
	awaitColour(t, w, ui.Centre(w.Box(pageArea)), pageBlue)
	w.Click(ui.Button("Asking"))
	w.AwaitValue(addressBar, site.URL+"/")

	t.Log("a refused host is allowed with one click")
	// This name is not on the local list, and still leads to the test's own server.
	unlisted := strings.Replace(site.URL, "127.0.0.1", "[::ffff:127.0.0.1]", 1)
	if _, err := openAsAgent.Try(w, unlisted); err == nil {
		t.Fatal("the agent was not refused")
	}
	w.See("::ffff:127.0.0.1")
	w.Screenshot("browser-tabs-refused")
	w.CheckAccessibility()
	w.Click(ui.Button("Allow this host"))
	w.Gone(ui.Button("Allow this host"))
	if hosts := allowedHosts.Call(w, struct{}{}); fmt.Sprint(hosts) != "[::ffff:127.0.0.1]" {
		t.Errorf("the allowed hosts are %v", hosts)
	}
	w.Click(ui.Button("Close Blue"))
	w.Gone(ui.Role("navigation", "Page tabs"))

	t.Log("a crashed page says so, and comes back")
	for _, page := range pageProcesses(w) {
		_ = syscall.Kill(page.PID, syscall.SIGKILL) // that of the closed tab may just have ended
	}
	w.See("This page crashed")
	w.Screenshot("browser-crashed")
	w.Click(ui.Button("Load it again"))
	site.await("cookies seen blue")

	t.Log("Reload gets out of an endless loop")
	press("Loop")
	site.await("looping")
	w.Click(ui.Button("Reload"))
	site.await("cookies seen blue")

	t.Log("a download says where it went")
	w.ClickAt(ui.Centre(w.PageBox(ui.Role("link", "Download"))))
	w.See("blue.html")

	t.Log("a profile is made, is confirmed before use, and starts without cookies")
	manage := func(profile, action string) {
		w.Click(ui.Button("Actions for " + profile))
		w.Click(ui.Role("menuitem", action))
	}
	choose := func(role, item string) {
		w.Click(ui.Button("Browser menu"))
		w.Click(ui.Role(role, item))
	}
	choose("menuitem", "Manage profiles…")
	w.Click(ui.Button("New profile"))
	w.Fill(ui.Role("textbox", "Name"), "../admin")
	w.Click(ui.Button("Create"))
	w.See("cannot name a profile")
	w.Fill(ui.Role("textbox", "Name"), "admin")
	w.Fill(ui.Role("textbox", "Description"), "The shop's owner")
	w.Click(ui.Role("switch", "Confirm before each use"))
	w.Screenshot("profile-form")
	w.Click(ui.Button("Create"))
	w.Await(ui.Button("Actions for admin"))
	manage("admin", "Edit…")
	w.AwaitValue(ui.Role("textbox", "Description"), "The shop's owner")
	w.Fill(ui.Role("textbox", "Description"), "The shop's owner, Ann")
	w.Click(ui.Button("Save"))
	w.See("The shop's owner, Ann · Confirm before each use")
	w.Screenshot("profiles")
	w.CheckAccessibility()
	w.Click(ui.Button("Close"))
	choose("menuitemradio", "admin")
	w.See("The shop's owner")
	w.Click(ui.Button("Use profile"))
	site.await("cookies ")

	t.Log("cookies go from one profile to another through a file")
	file := filepath.Join(t.TempDir(), "jar.json")
	choose("menuitem", "Manage profiles…")
	manage("shared", "Export cookies…")
	w.ChooseFile("Export cookies", file)
	w.See("Saved 1 cookie")
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the exported file: %v, %v", info, err)
	}
	manage("admin", "Import cookies…")
	w.ChooseFile("Import cookies", file)
	w.See("Imported 1 cookie")
	w.Click(ui.Button("Close"))
	w.Click(ui.Button("Reload"))
	site.await("cookies seen blue")

	t.Log("deleting a profile asks, and closes its tab")
	choose("menuitem", "Manage profiles…")
	manage("admin", "Delete…")
	w.Click(ui.Button("Delete profile"))
	w.Gone(ui.Button("Actions for admin"))
	w.Click(ui.Button("Close"))
	w.Await(addressBar)
	w.Gone(ui.Role("navigation", "Page tabs"))
}

var allowedHosts = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) ([]string, error) {
	return app.Settings.Get().AllowedHosts, nil
})

var (
	showNewThread = ui.InApp(func(_ context.Context, app *core.App, address string) (string, error) {
		thread, err := app.Threads.Create(threads.NewThread{ProjectID: app.Threads.List()[0].ProjectID})
		if err == nil {
			err = app.Threads.SetURL(thread.ID, address)
		}
		app.Threads.Show(thread.ID)
		return thread.ID, err
	})
	returnToThread = ui.InApp(func(_ context.Context, app *core.App, id string) (struct{}, error) {
		app.Threads.Show(id)
		return struct{}{}, nil
	})
	deleteEveryThread = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (_ struct{}, err error) {
		for _, thread := range app.Threads.List() {
			err = errors.Join(err, app.Threads.Delete(thread.ID))
		}
		return struct{}{}, err
	})
)

func TestIdleViewsAreUnloaded(t *testing.T) {
	t.Parallel()
	checkIdleViews(t, 9)
}

func checkIdleViews(t *testing.T, count int) {
	site := newReportingSite(t, map[string]string{"/": greenPage + `<script>report("loaded " + location.pathname)</script>`})
	w := ui.Open(t, ui.Options{Project: pt.New(t, nil)})
	var ids []string
	for i := range count {
		ids = append(ids, showNewThread.Call(w, fmt.Sprint(site.URL, "/", i)))
		site.await(fmt.Sprint("loaded /", i))
		if i == 0 {
			awaitColour(t, w, ui.Centre(w.Box(pageArea)), pageGreen)
			w.ClickAt(inPage(w, 150, 20))
			w.TypeKeys("a")
			site.await("typed a")
		}
	}
	pt.Await(t, "only the latest six pages and the one with input are loaded", func() bool { return len(pageProcesses(w)) == 7 })

	returnToThread.Call(w, ids[1])
	site.await("loaded /1")
	returnToThread.Call(w, ids[0])
	w.AwaitValue(addressBar, site.URL+"/0")
	w.ClickAt(ui.Centre(w.PageBox(ui.CSS("input"))))
	w.TypeKeys("b")
	site.await("typed ab")

	deleteEveryThread.Call(w, struct{}{})
	pt.Await(t, "deleted threads have freed their views", func() bool { return len(pageProcesses(w)) == 0 })
}
