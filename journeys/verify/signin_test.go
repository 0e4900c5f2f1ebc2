package verify

import (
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

// startAdmin serves an app whose front page has no link to what is behind its sign-in, and saves a journey if it has steps.
func startAdmin(t *testing.T, steps string) *app {
	a := startApp(t)
	var removed atomic.Bool
	a.options.Replay.Base = browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		_, signedOut := r.Cookie("user")
		page := "<h1>Welcome</h1>"
		switch path := r.URL.Path; {
		case path == "/":
		case path == "/session":
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "ann"})
			http.Redirect(w, r, "/admin/home", http.StatusSeeOther)
			return
		case signedOut != nil:
			page = `<form method="post" action="/session"><input type="password" aria-label="Key"><button>Enter</button></form>`
		case path == "/admin" || path == "/admin/home":
			page = `<a href="/admin/teas">Teas</a> <button onclick="location = '/admin/report'">Report</button>`
		case path == "/admin/teas":
			page = `<h1>Our teas</h1>`
			if removed.CompareAndSwap(false, r.Method == http.MethodPost) && r.Method == http.MethodGet {
				page += `<form method="post"><button>Sell Sencha</button></form>`
			}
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
	a.options.Flows, a.options.Replay.Library, a.options.Replay.Secrets = nil, library.New(dir), store
	if steps != "" {
		file := filepath.Join(dir, ".porthole", "journeys", "admin.json")
		_ = os.MkdirAll(filepath.Dir(file), 0o700) // the write fails without it
		if err := os.WriteFile(file, []byte(`{"version": 1, "name": "Admin", "steps": [`+steps+`]}`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return a
}

func TestPagesAreFoundFromWhereAJourneyWentAfterSigningIn(t *testing.T) {
	a := startAdmin(t, signInSteps+`, {"action": "click", "role": "button", "name": "Report"}, {"action": "expect", "text": "Sales"}`)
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
	a, enter := startAdmin(t, ""), click("Enter")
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
	a := startAdmin(t, signInSteps+`, {"action": "open", "url": "/admin/teas"},
		{"action": "click", "role": "button", "name": "Sell Sencha", "timeout": 1000}, {"action": "expect", "text": "Our teas"}`)
	result, _ := a.after(a.baseline())
	a.want(result, Broken, "the journey fails", "note: "+usedUpData)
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
