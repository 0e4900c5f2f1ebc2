package e2e

import (
	"context"
	"database/sql"
	"fmt"
	"image"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"porthole/app/core"
	"porthole/app/project"
	"porthole/app/project/devserver"
	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/journeys/verify"
)

const (
	clubStyle = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<style>body { font: 18px sans-serif; margin: 32px; background: #faf8f2 } p { width: fit-content }</style>`
	clubHome = clubStyle + `<title>Tea club</title><main><h1>Tea club</h1><a href="/about">About us</a>
<p><button onclick="fetch('/join', {method: 'POST'}).then(() => said.textContent = 'Welcome to the club')">Join</button></p><p id="said"></p>
<div style="height: 1200px"></div><p>A year costs $18.00</p><p>Cancel at any time.</p></main>`
	clubAbout = clubStyle + `<title>About</title><main><h1>About us</h1><p>We meet on Fridays.</p></main>`
)

// A club is a site whose pages are its project's files, and whose Join button writes to club.db.
type club struct {
	dir, url string
	// slow holds back the page About until its request is given up. waiting counts those that are held.
	slow    atomic.Bool
	waiting atomic.Int32
}

func startClub(t *testing.T) *club {
	c := &club{dir: t.TempDir()}
	db, err := sql.Open("sqlite", filepath.Join(c.dir, "club.db")+"?_pragma=busy_timeout(30000)")
	pt.Must(t, err)
	t.Cleanup(func() { db.Close() })
	_, err = db.Exec("CREATE TABLE members (name)")
	pt.Must(t, err)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/join":
			if _, err := db.Exec("INSERT INTO members VALUES ('Ann')"); err != nil {
				t.Error(err)
			}
		case r.URL.Path == "/about" && c.slow.Load():
			c.waiting.Add(1)
			defer c.waiting.Add(-1)
			<-r.Context().Done()
		case r.URL.Path == "/unlinked":
			page, err := os.ReadFile(filepath.Join(c.dir, "unlinked.html"))
			if err != nil || len(page) == 0 {
				http.Error(w, "no template", http.StatusInternalServerError)
			}
			_, _ = w.Write(page)
		default:
			page, _ := os.ReadFile(filepath.Join(c.dir, map[string]string{"/": "home.html", "/about": "about.html"}[r.URL.Path]))
			_, _ = w.Write(page)
		}
	}))
	t.Cleanup(site.Close)
	// Porthole takes a server for a project's own only if it runs in that folder.
	port := pt.FreePort(t)
	c.url = fmt.Sprint("http://127.0.0.1:", port)
	startInFolder(t, c.dir, fmt.Sprintf(`exec node -e 'net.createServer((c) => stream.pipeline(c, net.connect(%d, "127.0.0.1"), c, () => {})).listen(%d, "127.0.0.1")'`,
		site.Listener.Addr().(*net.TCPAddr).Port, port))
	pt.Write(t, c.dir, pt.Files{
		"home.html": clubHome, "about.html": clubAbout, ".gitignore": "club.db*\n",
		project.ConfigFile: fmt.Sprintf("{\n  // the club\n  \"servers\": [{\"url\": %q}]\n}\n", c.url),
	})
	pt.Must(t, devserver.Await(t.Context(), c.url, time.Minute))
	return c
}

// recorded counts the flows and pages in the baseline, or is 0 while one is being taken.
var recorded = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (int, error) {
	w := app.OpenWorkspaces()[0]
	if b, err := verify.Load(w.Turns.Store); err == nil && !b.Partial && !w.VerifyState().TakingBaseline {
		return len(b.Records), nil
	}
	return 0, nil
})

func awaitBaseline(t *testing.T, w *ui.Window, records int) {
	t.Helper()
	pt.Await(t, "there is a baseline", func() bool { return recorded.Call(w, struct{}{}) >= records })
}

func finding(text string) ui.Target { return ui.Target{Selector: ".finding", Text: text} }

var laptop = image.Pt(1280, 720)

func TestTurnEndsWithEvidence(t *testing.T) {
	t.Parallel()
	c := startClub(t)
	agent := scripted.NewAgent(t, func(turn *scripted.Turn) {
		turn.Edit("home.html", strings.Replace(clubHome, "$18.00", "$20.00", 1))
		turn.Edit("about.html", strings.Replace(clubAbout, "Fridays", "undefined", 1))
	}, func(turn *scripted.Turn) {
		turn.Expect("fix 1 of 2", "/about", "undefined")
		if strings.Contains(turn.Text, "$20.00") {
			turn.Fatalf("a mere change went back by itself:\n%s", turn.Text)
		}
		turn.Edit("about.html", clubAbout)
	}, func(turn *scripted.Turn) {
		turn.Expect("This change is not wanted", "$18.00", "$20.00")
		if len(turn.Images) != 2 {
			turn.Fatalf("got %d pictures", len(turn.Images))
		}
		turn.Say("It was asked for.")
	}, func(turn *scripted.Turn) {
		c.slow.Store(true)
		turn.Edit("home.html", clubHome+"<script>prices.sort()</script>")
	})
	w := ui.Open(t, ui.Options{Project: c.dir, Agent: agent, Size: laptop})
	browseTo(w, c.url)
	w.See("It remembers what you click and type")
	w.Screenshot("verify-offer")
	w.CheckAccessibility()
	w.Click(ui.Button("Turn on"))
	awaitBaseline(t, w, 2)

	w.Send("Raise the price")
	awaitResult(w, "1 broken and 1 changed on 2 pages")
	awaitResult(w, "Nothing changed on 2 pages")
	w.AwaitIdle()
	w.Gone(ui.Button("Open side by side"))
	w.Gone(ui.Text("No visible change"))
	price := finding("$20.00")
	w.Await(ui.In(price, ui.CSS(".changed-region")))
	w.Screenshot("verify-card")
	w.CheckAccessibility()

	w.Click(ui.In(price, ui.Button("Open the whole page")))
	w.Await(ui.CSS(".whole-pages .changed-region"))
	w.Screenshot("verify-whole-page")
	w.Press("Escape")

	w.Click(ui.In(finding("/about"), ui.Button("Show me")))
	w.Await(ui.Role("img", "Shown"))
	awaitTitleInPane(t, w, "About")
	w.Screenshot("verify-shown")
	w.Click(ui.Button("Back to my page"))
	awaitTitleInPane(t, w, "Tea club")

	w.Fill(ui.MessageBox, "Half a thought")
	w.Click(ui.In(price, ui.Button("Send to the agent")))
	w.See("It was asked for.", "Sent to the agent")
	w.AwaitValue(ui.MessageBox, "Half a thought")
	w.AwaitIdle()
	w.Click(ui.In(price, ui.Button("Accept")))
	w.Await(ui.In(price, ui.Text("Accepted")))

	t.Log("the window's keys and pointing leave a walk alone, and Undo ends it")
	heading := ui.Centre(w.PageBox(ui.Role("heading", "Tea club")))
	w.Send("Sort the prices")
	pt.Await(t, "a walk is under way", func() bool { return c.waiting.Load() > 0 })
	w.Click(ui.Button("Point at an element"))
	w.See("Click an element")
	w.ClickAt(heading)
	w.Await(ui.Button("Remove heading “Tea club”"))
	w.Keys("F6", "ctrl+f")
	w.Await(ui.CSS(".find-bar"))
	w.See("new error in the browser", "Comparing the app with how it was")
	card := turnCard(2)
	w.Click(ui.In(card, ui.Button("Undo")))
	w.Await(ui.In(card, ui.Button("Redo")))
	w.Gone(ui.Text("new error in the browser"))
	w.Gone(ui.In(card, ui.CSS(".turn-line")))
	w.Click(ui.In(card, ui.Button("Redo")))
	w.See("The comparison was stopped before it finished")
}
