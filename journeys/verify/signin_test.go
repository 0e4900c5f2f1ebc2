package verify

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/journeys"
	"porthole/journeys/library"
	"porthole/journeys/secrets"
)

const signInSteps = `{"action": "open", "url": "/admin"}, {"action": "fill", "label": "Key", "value": "{{secret.KEY}}"},
	{"action": "click", "role": "button", "name": "Enter"}`

const (
	signInForm  = `<form method="post" action="/session"><input type="password" name="key" aria-label="Key"><button>Enter</button></form>`
	signUpSteps = `{"action": "open", "url": "/neu"}, {"action": "fill", "label": "Key", "value": "{{secret.KEY}}"},
		{"action": "click", "role": "button", "name": "Los"}, {"action": "expect", "text": "Welcome"}`
	wrongKeySteps = `{"action": "open", "url": "/admin"}, {"action": "fill", "label": "Key", "value": "{{secret.OLD_KEY}}"},
		{"action": "click", "role": "button", "name": "Enter"}, {"action": "expect", "text": "Wrong key"}`
	reportSteps = signInSteps + `, {"action": "click", "role": "button", "name": "Report"}, {"action": "expect", "text": "Sales"}`
	sellSteps   = signInSteps + `, {"action": "open", "url": "/admin/teas"},
		{"action": "click", "role": "button", "name": "Sell Sencha", "timeout": 1000}, {"action": "expect", "text": "Our teas"}`
)

// startAdmin serves an app whose front page has no link to what is behind its sign-in, and saves a journey of each list of steps.
func startAdmin(t *testing.T, journeySteps ...string) *app {
	a := startApp(t)
	var removed atomic.Bool
	a.options.Replay.Base = browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		_, signedOut := r.Cookie("user")
		page := "<h1>Welcome</h1>"
		switch path := r.URL.Path; {
		case path == "/":
		case path == "/neu":
			page = `<form method="post" action="/accounts"><input type="password" autocomplete="new-password" aria-label="Key"><button>Los</button></form>`
		case path == "/accounts" || path == "/__test/reset":
			a.harm.Add(1)
		case path == "/session" && r.FormValue("key") != "k3y-of-the-shop":
			page = "<p>Wrong key</p>" + signInForm
		case path == "/session":
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "ann"})
			http.Redirect(w, r, "/admin/home", http.StatusSeeOther)
			return
		case path == "/door":
			page = signInForm
		case signedOut != nil:
			http.Redirect(w, r, "/door?next="+path, http.StatusFound)
			return
		case path == "/admin" || path == "/admin/home":
			page = `<a href="/admin/teas">Teas</a> <button onclick="location = '/admin/report'">Report</button>
				<button onclick="this.after('Call Ann')">Help</button>`
		case path == "/admin/teas":
			page = `<h1>Our teas</h1>`
			if removed.CompareAndSwap(false, r.Method == http.MethodPost) && r.Method == http.MethodGet {
				page += `<form method="post"><button>Sell Sencha</button></form>`
			}
		case path == "/admin/notes":
			if r.Method == http.MethodPost {
				a.orders.Store(1)
			}
			page = `<form method="post"><button>Add a note</button></form>` + strings.Repeat("<h2>A note</h2>", int(a.orders.Load()))
		case path == "/admin/report":
			page = `<a href="/admin/sales">Sales</a>`
		case path == "/admin/sales":
			page = "<h1>Our sales</h1>"
		}
		browsertest.HTML("<title>Admin</title>"+a.edit.Load().Replace(page))(w, r)
	}))
	dir := t.TempDir()
	store := secrets.Open(dir)
	_ = store.Set(t.Context(), "KEY", "k3y-of-the-shop") // with no keyring it lasts as long as the test
	_ = store.Set(t.Context(), "OLD_KEY", "k3y-of-last-year")
	a.dir, a.options.Flows, a.options.Replay.Library, a.options.Replay.Secrets = dir, nil, library.New(dir), store
	for i, steps := range journeySteps {
		a.saveJourney(fmt.Sprint("admin", i), steps)
	}
	return a
}

func (a *app) saveJourney(name, steps string) {
	file := filepath.Join(a.dir, ".porthole", "journeys", name+".json")
	_ = os.MkdirAll(filepath.Dir(file), 0o700) // the write fails without it
	if err := os.WriteFile(file, fmt.Appendf(nil, `{"version": 1, "name": %q, "steps": [%s]}`, name, steps), 0o600); err != nil {
		a.t.Fatal(err)
	}
}

func TestPagesAreFoundFromWhereAJourneyWentAfterSigningIn(t *testing.T) {
	a := startAdmin(t, reportSteps)
	result, _ := a.after(a.baseline(), "Our teas", "NaN teas", "Our sales", "Your sales")
	a.want(result, Broken, "/admin/teas: the page shows", `/admin/sales: heading "Our sales" is now`)
}

func TestAJourneyThatIsJudgedElsewhereStillSignsIn(t *testing.T) {
	a := startAdmin(t, signInSteps+`, {"action": "expect", "text": "Teas"}`)
	a.options.JourneysJudged = true
	result, _ := a.after(a.baseline(), "Our teas", "NaN teas")
	if a.want(result, Broken, "/admin/teas: the page shows"); result.Walked.Journeys > 0 {
		t.Error("the journey was walked")
	}
}

func TestAVerdictSaysWhenAFlowStoppedAtTheSignIn(t *testing.T) {
	a, enter := startAdmin(t), click("Enter")
	enter.Writes = true
	fill := Step{Do: journeys.Step{Action: journeys.Fill, Target: browserpane.Target{Label: "Key"}, Value: new("{{secret.KEY}}")}}
	a.options.Flows = []Flow{rememberedFlow([]Step{opening("/admin"), fill, enter}, "")}
	if result, _ := a.after(a.baseline()); !strings.HasSuffix(result.Headline(), "but nothing behind the sign-in was reached") {
		t.Error(result.Headline())
	}
	a.options.AllowWrites = true
	if result, _ := a.after(a.baseline()); result.LockedOut || !result.Compared("/admin/teas") {
		t.Error(result.Headline())
	}
}

func TestAJourneyThatUsedUpItsDataIsExplained(t *testing.T) {
	a := startAdmin(t, sellSteps)
	result, _ := a.after(a.baseline())
	a.want(result, Broken, "the journey fails", "note: "+usedUpData)
}

func TestAJourneyThatSignsUpOrResetsIsNotRepeatedForThePages(t *testing.T) {
	a := startAdmin(t, `{"action": "open", "url": "/__test/reset"}, `+signUpSteps)
	a.options.JourneysJudged = true
	result, _ := a.after(a.baseline())
	a.want(result, Same, "not walked: "+behindSignIn+": "+signInWithheld)
}

func TestASignUpIsKnownByItsAddressItsButtonOrANewName(t *testing.T) {
	way := func(path, user, button string) []Step {
		return []Step{opening(path), {Do: journeys.Step{Action: journeys.Fill, Value: &user}},
			{Do: journeys.Step{Action: journeys.Fill, Value: new("{{secret.PASSWORD}}")}}, click(button)}
	}
	w := newWalker(startAdmin(t).options, &Baseline{})
	for _, steps := range [][]Step{way("/accounts/signup/", "ann", "Go"), way("/", "ann", "Create my account"), way("/", "u{{unique}}", "Los")} {
		flow := Flow{Kind: Journey, Steps: stepsOf(library.Entry{Journey: &journeys.Journey{Steps: Flow{Steps: steps}.JourneySteps()}})}
		if ways := w.waysIn([]Flow{flow}); len(ways) > 0 {
			t.Errorf("verify would sign up with %v", ways)
		}
	}
	tries, signsIn := way("/login", "bob", "Sign in"), way("/login?next=/register", "ann", "Sign in")
	ways := w.waysIn([]Flow{{Kind: Journey, Steps: tries}, {Kind: Journey, Steps: append(signsIn, click("Report"))}})
	if digest(ways) != digest([][]Step{signsIn, tries}) {
		t.Errorf("the ways in are %v", ways)
	}
}

func TestASignInThatStopsWorkingIsOneFinding(t *testing.T) {
	a := startAdmin(t, reportSteps)
	a.options.JourneysJudged = true
	result, _ := a.after(a.baseline(), `name="key"`, `name="code"`)
	a.want(result, Changed, "the app asks to sign in, although")
	if len(result.Findings) != 1 || !result.LockedOut {
		t.Error(result.Headline(), result.Lines(20))
	}
}

func TestAJourneyThatCannotBeReadIsNotCountedAsWalked(t *testing.T) {
	a := startAdmin(t, `{"action": "click", "css": "a"}`)
	result, _ := a.after(a.baseline())
	if a.want(result, Same, "not walked: admin0", "cannot be read"); result.Walked.Journeys > 0 {
		t.Error(result.Headline())
	}
}

func TestTheSignInThatWorksIsChosen(t *testing.T) {
	a := startAdmin(t, signUpSteps, wrongKeySteps)
	a.options.JourneysJudged = true
	b := a.baseline()
	if b.LacksPages(a.options) {
		t.Error("the same ways in would be tried again")
	}
	a.saveJourney("later", reportSteps)
	if !b.LacksPages(a.options) {
		t.Fatal("the new way in would not be tried")
	}
	if err := b.Extend(t.Context(), a.options); err != nil {
		t.Fatal(err)
	}
	result, _ := a.after(b, "Our teas", "NaN teas")
	a.want(result, Broken, "/admin/teas: the page shows")
}

func TestASignInLeavesNoDataBehind(t *testing.T) {
	a := startAdmin(t, signInSteps+`, {"action": "click", "role": "button", "name": "Help"}, {"action": "expect", "text": "Call"}`)
	result, _ := a.after(a.baseline(), "Call Ann", "Call Bob")
	if a.want(result, Changed, "Call Bob"); len(result.Notes) > 0 {
		t.Error(result.Notes)
	}
}

func TestWhatOneJourneyWroteIsNoChangeInAnother(t *testing.T) {
	const notes = signInSteps + `, {"action": "open", "url": "/admin/notes"}, `
	a := startAdmin(t, notes+`{"action": "expect", "text": "Add a note"}`,
		notes+`{"action": "click", "role": "button", "name": "Add a note"}, {"action": "expect", "text": "Add a note"}`)
	result, _ := a.after(a.baseline())
	a.want(result, Same, `Steps of "admin0" and 1 more were checked for faults but not for changes`)
}

func TestAStepThatPaysIsNoSignIn(t *testing.T) {
	card := Step{Do: journeys.Step{Action: journeys.Fill, Target: browserpane.Target{Label: "Card"}, Value: new("{{secret.CARD}}")}}
	remembered, saved := click("Pay"), click("Pay")
	remembered.Writes, remembered.Gated, saved.Do.Gate = true, true, true
	for _, pay := range []Step{remembered, saved} {
		if way := signInOf([]Step{opening("/checkout"), card, pay, click("Back")}); way != nil {
			t.Errorf("verify would sign in with %v", way)
		}
	}
}
