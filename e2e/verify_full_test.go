//go:build full

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/home"
	"porthole/app/project"
	pt "porthole/app/project/projecttest"
	"porthole/app/settings"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/e2e/shoptest"
)

func withoutFixes(t *testing.T) func(home.Dirs) {
	return func(dirs home.Dirs) {
		file, err := settings.Open(dirs.Config)
		pt.Must(t, err)
		pt.Must(t, file.Update(func(s *settings.Settings) { s.FixAttempts = 0 }))
	}
}

func (c *club) members(t *testing.T) string {
	return queryOne(t, filepath.Join(c.dir, "club.db"), "SELECT count(*) FROM members")
}

func TestPersonsFlowIsVerifiedOnTheSameData(t *testing.T) {
	t.Parallel()
	c := startClub(t)
	broken := strings.Replace(clubHome, "'Welcome to the club'", "'Welcome, ' + window.member", 1)
	agent := scripted.NewAgent(t, func(turn *scripted.Turn) {
		turn.Edit("home.html", clubHome+"<!-- tidied -->")
	}, func(turn *scripted.Turn) {
		turn.Edit("home.html", broken)
		turn.Edit("about.html", strings.Replace(clubAbout, "Fridays", "Mondays", 1))
	}, func(turn *scripted.Turn) {
		turn.Edit("about.html", strings.Replace(clubAbout, "Fridays", "Sundays", 1))
	})
	w := ui.Open(t, ui.Options{Project: c.dir, Agent: agent, Size: laptop, Dark: true, Prepare: withoutFixes(t)})
	browseTo(w, c.url)
	w.Await(ui.Button("Turn on"))
	w.Screenshot("verify-offer-dark")
	w.Click(ui.Button("Turn on"))
	w.Gone(ui.Button("Turn on"))
	w.ClickAt(ui.Centre(w.PageBox(ui.Button("Join"))))
	awaitBaseline(t, w, 3)

	t.Log("a step that writes is left out until the data is put back")
	w.Send("Tidy up")
	awaitResult(w, "Nothing changed on 2 pages and 1 flow")
	w.Click(ui.Text("What was not walked"))
	w.See("it writes", "Put club.db back after each replay?")
	w.Screenshot("verify-data-offer")
	w.CheckAccessibility()
	w.AwaitIdle()
	w.Click(ui.Button("Put it back"))
	w.See("Taking a baseline")
	w.Screenshot("verify-baseline")
	w.Gone(ui.Text("Taking a baseline"))

	w.Send("Greet by name")
	awaitResult(w, "1 broken and")
	w.AwaitIdle()
	w.Screenshot("verify-card-dark")
	w.Click(ui.In(finding("Mondays"), ui.Button("Open the whole page")))
	w.Await(ui.CSS(".whole-pages .changed-region"))
	w.Screenshot("verify-whole-page-dark")
	w.CheckAccessibility()
	w.Press("Escape")
	greeting := ui.Target{Selector: ".finding:has(.tone-error)"}
	w.Click(ui.In(greeting, ui.Button("Show me")))
	w.Await(ui.Role("img", "Shown"))
	w.PageBox(ui.Text("Welcome, undefined"))
	w.Screenshot("verify-shown-dark")
	w.CheckAccessibility()
	if got := c.members(t); got != "1" {
		t.Errorf("the club has %s members, and only one has joined", got)
	}

	t.Log("what is accepted or ignored does not come back")
	w.Click(ui.In(greeting, ui.Button("Accept")))
	w.See("Accepted")
	w.Click(ui.In(finding("Mondays"), ui.Button("Ignore")))
	w.See("Ignore this for good?")
	w.Screenshot("verify-ignore")
	w.Click(ui.In(ui.Role("dialog", "Ignore this for good?"), ui.Button("Ignore")))
	w.Await(ui.In(finding("Mondays"), ui.Text("Ignored")))
	if config, _ := os.ReadFile(filepath.Join(c.dir, project.ConfigFile)); !strings.Contains(string(config), "// the club") {
		t.Errorf("the settings lost their comment:\n%s", config)
	}
	w.Send("Move the day")
	w.Await(ui.Target{Selector: ".turn-line", Text: "Nothing changed on 2 pages and 1 flow", Nth: new(1)})
	w.Gone(ui.Button("Back to my page"))
	w.AwaitIdle()

	w.Restart()
	w.See("Accepted", "Ignored")
	w.Click(ui.Role("tab", "Journeys"))
	more := ui.In(ui.Role("region", "Remembered flows"), ui.Button("More for / › Join"))
	w.Click(more)
	w.Screenshot("verify-context")
	w.Click(ui.Role("menuitem", "Make a journey…"))
	w.Fill(ui.Role("textbox", "Name"), "Joining")
	w.Fill(ui.Role("textbox", "Text that the page shows at the end"), "Welcome")
	w.Screenshot("verify-make-journey")
	w.CheckAccessibility()
	w.Click(ui.Button("Save"))
	w.Click(ui.Button("Replay Joining"))
	w.See("Journey passed: Joining")
	w.Click(ui.Role("tab", "Journeys"))
	w.Click(more)
	w.Click(ui.Role("menuitem", "Forget"))
	w.Gone(more)
}

func TestWalkEndsAtOnceAndLosesNoFault(t *testing.T) {
	t.Parallel()
	c := startClub(t)
	edit := func(price string, slow bool) func(*scripted.Turn) {
		return func(turn *scripted.Turn) {
			c.slow.Store(slow)
			turn.Edit("home.html", strings.Replace(clubHome, "$18.00", price, 1))
		}
	}
	pt.Write(t, c.dir, pt.Files{"about.html": clubAbout + "<script>meetings.sort()</script>"})
	agent := scripted.NewAgent(t, edit("$19.00", false), edit("$20.00", true), edit("$21.00", true), scripted.Reply("Nothing to do."))
	w := ui.Open(t, ui.Options{Project: c.dir, Agent: agent, Size: laptop})
	awaitWalk := func() { pt.Await(t, "a walk is under way", func() bool { return c.waiting.Load() > 0 }) }
	awaitEnd := func() {
		c.slow.Store(false)
		pt.Await(t, "the walk has ended", func() bool { return c.waiting.Load() == 0 })
	}
	browseTo(w, c.url)

	t.Log("a message ends the first baseline, and its turn is compared with the part that was taken")
	c.slow.Store(true)
	w.Click(ui.Button("Turn on"))
	awaitWalk()
	w.Send("Raise the price")
	w.Await(finding("$19.00"))
	awaitResult(w, "A first look at 1 page found 1 fault")
	w.See("meetings")
	w.AwaitIdle()
	awaitEnd()
	w.Screenshot("verify-first-look")

	t.Log("the person's click postpones a comparison")
	w.Send("More")
	awaitWalk()
	w.ClickAt(ui.Centre(w.PageBox(ui.Role("heading", "Tea club"))))
	awaitResult(w, "Not compared yet")
	awaitEnd()
	w.Screenshot("verify-postponed")
	w.Await(finding("$20.00"))

	t.Log("what a stopped turn changed is reported after the next one")
	w.Send("Still more")
	awaitWalk()
	w.Click(ui.In(ui.CSS(".composer"), ui.Button("Stop")))
	awaitResult(w, "stopped")
	awaitEnd()
	w.AwaitIdle()
	w.Send("Is that all?")
	w.Await(finding("$21.00"))
	w.Click(ui.Role("tab", "Context"))
	w.Await(ui.Role("switch", "Verify each turn"))
	w.Screenshot("verify-switch")
	w.CheckAccessibility()
}

// It runs alone: beside other windows, under the race detector, its baseline takes minutes.
func TestExampleShopLeadsToVerify(t *testing.T) {
	shop := shoptest.CopyDev(t)
	renamed := shop.Edited(shoptest.Edit{File: "src/Cart.tsx", Old: "Your cart", New: "Your basket"})
	agent := scripted.NewAgent(t, func(turn *scripted.Turn) { turn.Edit("src/Cart.tsx", renamed) })
	w := ui.Open(t, ui.Options{Project: shop.Dir, Agent: agent, Size: laptop, Dark: true})
	w.Click(ui.Button("Start web, api"))
	w.Click(ui.Button("Trust and start"))
	awaitTitleInPane(t, w, "Tea shop")
	w.Click(ui.Button("Turn on"))
	w.See("Taking a baseline")
	awaitBaseline(t, w, 1)

	w.Send("Call it a basket")
	awaitResult(w, "Your basket")
	w.AwaitIdle()
	w.Gone(ui.CSS(".finding .tone-error"))
	w.Screenshot("verify-shop")
	w.Click(ui.Target{Role: "button", Name: "Show me", Nth: new(0)})
	w.Await(ui.Role("img", "Shown"))
	w.Screenshot("verify-shop-shown")
	if got := queryOne(t, filepath.Join(shop.Dir, "shop.db"), "SELECT (SELECT count(*) FROM orders) + (SELECT count(*) FROM cart_lines)"); got != "0" {
		t.Errorf("the walks left %s rows", got)
	}
}

// A walk cannot reach this page. Its fault counts until it is mended, also after a fix that edits nothing.
func TestThePersonsPageCountsThoughNoWalkReachesIt(t *testing.T) {
	t.Parallel()
	c := startClub(t)
	pt.Write(t, c.dir, pt.Files{"unlinked.html": clubAbout})
	agent := scripted.NewAgent(t, func(turn *scripted.Turn) {
		turn.Edit("unlinked.html", clubAbout+"<script>meetings.sort()</script>")
	}, func(turn *scripted.Turn) {
		turn.Expect("fix 1 of 2", "ReferenceError", "meetings")
		turn.Say("I changed nothing.")
	}, func(turn *scripted.Turn) {
		turn.Expect("fix 2 of 2", "ReferenceError", "meetings")
		turn.Edit("unlinked.html", "")
	}, func(turn *scripted.Turn) {
		turn.Edit("unlinked.html", clubAbout+"<p>Mended</p>")
		turn.Say("It is mended.")
	})
	w := ui.Open(t, ui.Options{Project: c.dir, Agent: agent, Size: laptop})
	browseTo(w, c.url+"/unlinked")
	w.Click(ui.Button("Turn on"))
	awaitBaseline(t, w, 2)
	w.Send("Tidy up")
	w.See("The page that is open no longer works", "GET /unlinked 500")
	w.AwaitIdle()
	w.See("1 new error in the browser") // the exception has gone back to the agent, and the 500 has not
	w.Screenshot("verify-own-page")

	w.Send("Mend it")
	w.See("It is mended.")
	w.AwaitIdle()
	lines := w.Script(`return [...document.querySelectorAll(".turn-line")].map((line) => line.textContent).join("\n")`)
	if strings.Count(lines, "The page that is open") != 3 || strings.Count(lines, "Nothing changed") != 4 {
		t.Errorf("three of the four turns should have failed:\n%s", lines)
	}
}
