package verify

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/journeys"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/secrets"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

const front = `<html lang="en"><title>Teas</title><style>p { color: #222 } input:focus { background: #ffc }</style><script src="/app.js"></script>
	<a href="/about">About</a> <a href="/logout">Leave</a> <a href="/teas/1/delete">Bin</a>
	<button onclick="total.textContent = 'Total ' + 18">Apply</button> <button onclick="fetch('/save', {method: 'POST'})">Save</button>
	<p id="total">Total 20</p> <p id="luck"></p> <canvas id="chart" height="40"></canvas>
	<div style="height: 1500px"></div> <button aria-label="Profile">Ann</button> <p id="low">Free delivery</p> <input aria-label="Email">
	<script>luck.textContent = "Lucky number " + Math.random(); chart.getContext("2d").fillRect(0, 0, 300 * Math.random(), 40 * Math.random())</script>`

type app struct {
	t       *testing.T
	dir     string
	options Options
	edit    atomic.Pointer[strings.Replacer]
	harm    atomic.Int32
	orders  atomic.Int32
	queries sync.Map // of their times
}

func click(name string) Step {
	return Step{Do: journeys.Step{Action: journeys.Click, Target: browserpane.Target{Role: "button", Name: name}}}
}

func startApp(t *testing.T) *app {
	t.Parallel()
	a := &app{t: t}
	a.edit.Store(strings.NewReplacer())
	site := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		switch r.URL.Path {
		case "/":
			browsertest.HTML(a.edit.Load().Replace(front))(w, r)
		case "/about":
			for range strings.Count(a.edit.Load().Replace("query"), "query") {
				a.queries.Store(new(int), time.Now())
			}
			browsertest.HTML(a.edit.Load().Replace("<title>About</title><h1>Since 1999</h1>"))(w, r)
		case "/app.js":
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = w.Write([]byte(a.edit.Load().Replace("// app.js")))
		case "/logout", "/teas/1/delete", "/save":
			a.harm.Add(1)
		case "/orders":
			_, _ = w.Write([]byte(strings.Repeat("order ", int(a.orders.Add(1)))))
		case "/groups/new":
			browsertest.HTML(`<form method="post" action="/groups"><input aria-label="Name" name="name"><button>Add</button></form>`)(w, r)
		case "/groups/taken":
			browsertest.HTML("Such a group already exists")(w, r)
		case "/spa.js":
			browsertest.HTML(front)(w, r)
		case "/groups":
			switch {
			case r.FormValue("name") == "Editors":
				browsertest.HTML("That name is taken")(w, r)
			case r.FormValue("name") == "Readers":
				http.Redirect(w, r, "/groups/taken", http.StatusSeeOther)
			case a.edit.Load().Replace("adds") == "adds":
				http.Redirect(w, r, "/about", http.StatusSeeOther)
			default:
				w.Header().Set("Content-Type", "text/html")
				w.WriteHeader(http.StatusInternalServerError)
				_, _ = w.Write([]byte(`<title>KeyError</title><p style="width: 3000px">undefined</p>`))
			}
		case "/members":
			http.Redirect(w, r, "/login", http.StatusFound)
		case "/login":
			browsertest.HTML(`<title>Sign in</title><form><input aria-label="User"><input type="password" aria-label="Password"><button>Sign in</button></form>`)(w, r)
		case "/boom":
			w.WriteHeader(http.StatusInternalServerError)
		default:
			http.NotFound(w, r)
		}
	}))
	pool := replay.NewPagePool(browsertest.New(t))
	t.Cleanup(pool.Close)
	dir, save := t.TempDir(), click("Save")
	save.Writes = true
	a.options = Options{
		Replay: replay.Options{Library: library.New(dir), Secrets: secrets.Open(dir), Base: site}, Pages: pool.Page,
		Flows: []Flow{rememberedFlow([]Step{{Do: journeys.Step{Action: journeys.Open, URL: "/"}}, click("Apply"), save}, "")},
	}
	a.options.Queries = func(context.Context) func(from, to time.Time) int {
		return func(from, to time.Time) (n int) {
			for _, at := range a.queries.Range {
				if at := at.(time.Time); at.After(from) && at.Before(to) {
					n++
				}
			}
			return n
		}
	}
	return a
}

func (a *app) baseline() *Baseline {
	b, dir := NewBaseline(nil), a.t.TempDir()
	err := errors.Join(b.Extend(a.t.Context(), a.options), b.Save(dir))
	if err == nil {
		b, err = Load(dir)
	}
	if err != nil {
		a.t.Fatal(err)
	}
	return b
}

func (a *app) after(b *Baseline, edits ...string) (Result, *Baseline) {
	a.t.Helper()
	a.edit.Store(strings.NewReplacer(edits...))
	result, next, err := b.Compare(a.t.Context(), a.options)
	if err != nil {
		a.t.Fatal(err)
	}
	if a.harm.Load() > 0 {
		a.t.Fatal("the walk signed out, deleted or wrote")
	}
	return result, next
}

func (a *app) want(result Result, verdict Verdict, lines ...string) {
	a.t.Helper()
	got := strings.Join(result.Lines(20), "\n")
	if result.Verdict != verdict || slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(got, line) }) {
		a.t.Errorf("want %s with %q, got %s:\n%s", verdict, lines, result.Verdict, got)
	}
}

func TestChangesAreToldFromNoiseAndRefactors(t *testing.T) {
	a := startApp(t)
	b := a.baseline()
	result, _ := a.after(b, `<p id="low">Free delivery</p>`, `<div class="wrap"><p id="low" class="note">Free delivery</p></div>`)
	if a.want(result, Same, "stops before step 3"); result.Headline() != "Nothing changed on 2 pages and 1 flow" {
		t.Error(result.Headline())
	}

	result, next := a.after(b, "+ 18", "+ 19", ">Apply<", ">Redeem<", `id="low"`, `id="low" style="color: green"`)
	a.want(result, Changed, `/, after Apply: "Total 18" is now "Total 19"`, `button "Apply" is now button "Redeem"`, `text "Free delivery" has color rgb(0, 128, 0)`)
	if f := result.Findings[0]; f.Before == nil || f.After == nil {
		t.Errorf("%s lacks a picture", f.Message)
	}
	result, _ = a.after(next, "+ 18", "+ 19", ">Apply<", ">Redeem<", `id="low"`, `id="low" style="color: green"`)
	a.want(result, Same)

	// A baseline that is taken again still knows the renamed button.
	b = NewBaseline(next)
	if err := b.Extend(t.Context(), a.options); err != nil || b.Lacks(a.options) {
		t.Fatal("the baseline is unfinished:", err)
	}
	result, _ = a.after(b, ">Apply<", ">Redeem<", `id="low"`, `id="low" style="color: green"`)
	a.want(result, Changed, `"Total 19" is now "Total 18"`)
}

func TestAStoppedBaselineJudgesOnlyWhatItReached(t *testing.T) {
	a := startApp(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	b, o := NewBaseline(nil), a.options
	o.Progress = func(name string) {
		if name == "Page /about" {
			stop()
		}
	}
	if err := b.Extend(ctx, o); err == nil || !b.Partial || len(b.Records) != 2 || !b.Records[0].Draft {
		t.Fatalf("got %v with %d records", err, len(b.Records))
	}
	result, next := a.after(b, "Free delivery", "<script>homeless()</script>", "Since 1999", "<script>null.about</script>")
	if a.want(result, Broken, "homeless", NotReached.Why); len(result.Findings) != 1 {
		t.Errorf("got %q", result.Lines(5))
	}
	rest, err := next.FirstLook(t.Context(), a.options)
	if a.want(rest, Unknown, "fault: /about: uncaught"); err != nil || next.Partial {
		t.Errorf("the rest was not walked: %v", err)
	}
}

func TestOneWalkIsEnoughForAutofocusAndARandomChart(t *testing.T) {
	a := startApp(t)
	autofocus := []string{`<a href="/about">About</a>`, `<input aria-label="Search" autofocus>`}
	a.edit.Store(strings.NewReplacer(autofocus...))
	b := NewBaseline(nil)
	if _, err := b.FirstLook(t.Context(), a.options); err != nil {
		t.Fatal(err)
	}
	result, _ := a.after(b, autofocus...)
	a.want(result, Same)
}

func TestFaultsAreBrokenUntilFixedOrAccepted(t *testing.T) {
	a := startApp(t)
	b := a.baseline()
	result, _ := a.after(b, `id="low"`, `id="low" style="color: #fff; width: 600px"`, `aria-label="Email">`, `><div style="position: relative; top: -30px; height: 40px"></div>`,
		`href="/about"`, `href="/abuot"`, "<h1>Since", `<h1 style="width: 40px; overflow: hidden; white-space: nowrap">Since`)
	a.want(result, Broken, "cannot be read against", "too wide at 390 px", "/abuot: a link leads here", `"Since 1999" is cut off`)
	result, _ = a.after(b, `aria-label="Email"`, "", "Since 1999", "<img src=/boom><script src=/gone.js></script>NaN<script>null.x</script>", "total.textContent =", "")
	a.want(result, Broken, `textbox "Email" has lost its name`, "GET /boom answers 500", "/gone.js is missing", `shows heading "NaN"`, "uncaught TypeError")

	result, _ = a.after(b, "query", strings.Repeat("query", 21), `<p id="luck">`,
		`<a href="/teas/undefined">Tea</a><img src=/cup.png><script src=/spa.js></script><script>try { null.y } catch (e) { console.error(e) }</script><p id="luck">`)
	a.want(result, Broken, "/about: 21 queries, where there were 1", "the picture /cup.png is missing", "/spa.js is missing: the server sends a page",
		"the console has TypeError", `link "Tea" leads to /teas/undefined`)

	result, _ = a.after(b, ">Ann<", ">undefined<")
	a.want(result, Broken, `button "Profile" shows "undefined"`)
	result, _ = a.after(b, ">Ann<", ">Ben<")
	a.want(result, Changed, `button "Profile" shows "Ben", not "Ann"`)

	dead := []string{"total.textContent =", ""}
	result, next := a.after(b, dead...)
	a.want(result, Broken, "after Apply: nothing happens any more", `to see it: open /; click button "Apply"`)
	result, next = a.after(next, dead...)
	a.want(result, Broken, "nothing happens")
	next.Accepted = slices.Collect(maps.Keys(next.Standing))
	if result, next = a.after(next, dead...); result.Verdict != Same || next.Broken() {
		t.Errorf("after accepting: %q", result.Lines(5))
	}
}

func TestWhatOnlyAPhoneShowsIsSeenUntilItIsMendedAndOnceItIsBack(t *testing.T) {
	a := startApp(t)
	wide := []string{"// app.js", `onresize = () => { low.style.width = "600px" }`}
	result, next := a.after(a.baseline(), wide...)
	a.want(result, Broken, "too wide at 390 px")
	result, next = a.after(next, wide...)
	a.want(result, Broken, "too wide at 390 px")
	next.Accepted = slices.Collect(maps.Keys(next.Standing))
	_, next = a.after(next, wide...)
	result, next = a.after(next, wide...)
	a.want(result, Same, "already there: /: the page is")
	_, next = a.after(next)
	result, _ = a.after(next, "<h1>", "<style>@media (width < 500px) { h1 { width: 600px } }</style><h1>")
	a.want(result, Broken, "/about: the page is")
	result, _ = a.after(next, wide...)
	a.want(result, Broken, "too wide at 390 px")
}

func TestNeitherTheFocusNorAnIconHidesAFault(t *testing.T) {
	a := startApp(t)
	fill := Step{Do: journeys.Step{Action: journeys.Fill, Target: browserpane.Target{Label: "Email"}, Value: new("ann")}}
	a.options.Flows = []Flow{rememberedFlow([]Step{opening("/"), fill, click("Apply")}, "")}
	result, _ := a.after(a.baseline(), "total.textContent =", "", "<h1>", `<h1 style="color: #efe; background: #dfd url(data:,) 0 0 / 16px no-repeat">`)
	a.want(result, Broken, "after Apply: nothing happens any more", `"Since 1999" cannot be read`)
}

func TestWhatAFlowAddedDoesNotHideTheCodeThatAddsIt(t *testing.T) {
	a, add := startApp(t), click("Add")
	add.Writes, add.Answer = true, http.StatusSeeOther
	fill := Step{Do: journeys.Step{Action: journeys.Fill, Target: browserpane.Target{Label: "Name"}, Value: new("Editors")}}
	a.options.Flows, a.options.AllowWrites = []Flow{rememberedFlow([]Step{opening("/groups/new"), fill, add}, "")}, true
	a.want(a.baseline().Summary(Same), Same, "its write is now answered 200, not 303")
	a.options.Restores = true
	result, _ := a.after(a.baseline(), "adds", "fails")
	if a.want(result, Broken, `POST /groups answers 500, with the title "KeyError"`); len(result.Findings) != 1 {
		t.Errorf("the error page has findings of its own: %q", result.Lines(9))
	}

	// This name is refused with the status of a success.
	*fill.Do.Value = "Readers"
	a.edit.Store(strings.NewReplacer())
	result, _ = a.after(a.baseline(), "adds", "fails")
	a.want(result, Broken, "POST /groups answers 500")
}

func TestAnAppThatRoutesAndSignsInByItselfIsWalkedPageByPage(t *testing.T) {
	a := startApp(t)
	a.edit.Store(strings.NewReplacer(front, routed))
	fill := Step{Do: journeys.Step{Action: journeys.Fill, Target: browserpane.Target{Label: "Key"}, Value: new("{{secret.KEY}}")}, Page: "/"}
	enter, store := click("Enter"), secrets.Open(t.TempDir())
	_ = store.Set(t.Context(), "KEY", "k3y-of-the-shop")
	enter.Page, a.options.Replay.Secrets = "/", store
	a.options.Flows = []Flow{rememberedFlow([]Step{opening("/"), fill, enter}, "")}
	b := a.baseline()
	result, _ := a.after(b, front, strings.NewReplacer("Six cups", "Five cups", ">Enter<", ">Go in<").Replace(routed))
	a.want(result, Changed, `/#/cups: heading "Six cups, page 1" is now heading "Five cups, page 1"`, `button "Go in"`)
	result, _ = a.after(b, front, strings.Replace(routed, `<input aria-label="Key">`, "", 1))
	a.want(result, Changed, "changed: /: signing in failed at fill")
}

// routed is slow to show a page, and counts those that it has shown since it was loaded.
const routed = `<title>Teas</title><h1></h1><main></main><script>
	let shown = 0
	const show = () => setTimeout(() => {
		document.querySelector("h1").textContent = (location.hash == "#/cups" ? "Six cups" : "Teas") + ", page " + ++shown
		document.querySelector("main").innerHTML = localStorage.key1 ? '<a href="#/teas">Teas</a> <a href="#/cups">Cups</a>'
			: '<input aria-label="Key"><button onclick="localStorage.key1 = 1; show()">Enter</button>'
	}, location.hash == "#/cups" ? 600 : 0)
	onhashchange = onload = show</script>`

func TestABlankPopupHasAName(t *testing.T) {
	a := startApp(t)
	result, _ := a.after(a.baseline(), "total.textContent = 'Total ' + 18", "window.open('').document.write('NaN')")
	a.want(result, Broken, "about:blank, after Apply: the page shows")
}

func TestAMissingSecretIsNoChange(t *testing.T) {
	a := startApp(t)
	fill := Step{Do: journeys.Step{Action: journeys.Fill, Target: browserpane.Target{Label: "Email"}, Value: new("{{secret.KEY}}")}}
	a.options.Flows = []Flow{rememberedFlow([]Step{opening("/"), fill, click("Apply")}, "")}
	store := secrets.Open(t.TempDir())
	_ = store.Set(t.Context(), "KEY", "k3y-of-the-shop") // with no keyring it lasts as long as the test
	without := a.options.Replay.Secrets
	a.options.Replay.Secrets = store
	b := a.baseline()
	a.options.Replay.Secrets = without
	result, _ := a.after(b)
	a.want(result, Same, "stops at step 2", "PORTHOLE_SECRET_KEY")
}

func TestAStepThatHasBegunToWriteIsStopped(t *testing.T) {
	a := startApp(t)
	result, _ := a.after(a.baseline(), "total.textContent =", "fetch('/save', {method: 'PUT'}).catch(() => {}); total.textContent =")
	a.want(result, Changed, "it sends PUT /save, and writes are not allowed")
}

func TestADamagedBaselineIsNoticed(t *testing.T) {
	dir := t.TempDir()
	if _, err := Load(dir); !errors.Is(err, ErrNoBaseline) || NewBaseline(nil).Save(dir) != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(filepath.Join(dir, baselineFile))
	data[len(data)/2]++
	_ = os.WriteFile(filepath.Join(dir, baselineFile), data, 0o600)
	if _, err := Load(dir); !errors.Is(err, ErrDamaged) {
		t.Error(err)
	}
}

func TestAVerdictSaysWhenTheSignInWasNotPassed(t *testing.T) {
	a := startApp(t)
	a.options.Flows = nil
	a.edit.Store(strings.NewReplacer("/about", "/members"))
	result, _ := a.after(a.baseline(), "/about", "/members")
	a.want(result, Same, "not walked: "+behindSignIn)
	if !strings.HasSuffix(result.Headline(), "but nothing behind the sign-in was reached") || !result.SawLittleButSignIn() {
		t.Error(result.Headline())
	}
}

func TestAFlowThatWritesIsComparedWhereItsWritesDoNotShow(t *testing.T) {
	a := startApp(t)
	a.options.AllowWrites = true
	steady := []string{"Math.random();", "7;", "fetch('/save', {method: 'POST'})", "fetch('/orders', {method: 'POST'}).then(r => r.text()).then(n => luck.textContent = n)"}
	a.edit.Store(strings.NewReplacer(steady...))
	b := a.baseline()
	result, _ := a.after(b, steady...)
	a.want(result, Same, "checked for faults but not for changes")
	result, _ = a.after(b, append(steady, "' + 18", "' + 19")...)
	a.want(result, Changed, `after Apply: "Total 18" is now "Total 19"`)
	result, _ = a.after(b, append(steady, "total.textContent = 'Total ' + 18", "")...)
	a.want(result, Broken, "after Apply: nothing happens any more")
	result, _ = a.after(b, "Math.random();", "7;", "fetch('/save', {method: 'POST'})", "")
	a.want(result, Changed, "after Save: nothing happens any more, unless earlier walks have used up its data")
}

func TestADeadControlIsReportedBesideLeftovers(t *testing.T) {
	a := startApp(t)
	a.options.AllowWrites = true
	lists := []string{"fetch('/save', {method: 'POST'})", "", "// app.js", "fetch('/orders', {method: 'POST'}).then(r => r.text()).then(n => low.textContent = n)",
		`<script src`, `<script defer src`}
	a.edit.Store(strings.NewReplacer(lists...))
	result, _ := a.after(a.baseline(), append(lists, "total.textContent = 'Total ' + 18", "")...)
	a.want(result, Changed, "after Apply: nothing happens any more, unless")
}

func TestARowThatGivesWayToAnotherHasLostNoName(t *testing.T) {
	a := startApp(t)
	rows := func(first, last string) string {
		return `</h1><input type="checkbox" aria-label="` + first + `"><p>Green</p><p>Black</p><input type="checkbox" aria-label="` + last + `">`
	}
	a.edit.Store(strings.NewReplacer("</h1>", rows("Oolong", "")))
	b := a.baseline()
	result, _ := a.after(b, "</h1>", rows("", "Sencha"))
	a.want(result, Changed)
	result, _ = a.after(b, "</h1>", rows("", ""))
	a.want(result, Broken, `checkbox "Oolong" has lost its name`)
}

func TestTheBadgeOfNextjsIsNoPartOfTheApp(t *testing.T) {
	a := startApp(t)
	const badge = `<nextjs-portal><template shadowrootmode="open"><div id="devtools-indicator" data-nextjs-toast style="position: fixed; bottom: 0">
		<button>1 issue</button></div></template></nextjs-portal>`
	result, _ := a.after(a.baseline(), "</h1>", "</h1>"+badge)
	a.want(result, Same)
}

func TestALoggedErrorIsAFaultIfThePageIsGoneWithIt(t *testing.T) {
	a := startApp(t)
	b := a.baseline()
	const heading, logs = "<h1>Since 1999</h1>", `<script>console.error("[app] caught", new Error("no config"))</script>`
	result, _ := a.after(b, heading, "<h1>Since 2001</h1>"+logs)
	a.want(result, Changed, "new console error")
	result, _ = a.after(b, heading, "<h1>Something went wrong</h1>"+logs)
	if a.want(result, Broken, `/about: the page says "Something went wrong" in place of its content, and the console has Error: no config`); result.Findings[0].Cause == nil {
		t.Error("the agent would get no stack")
	}
	result, _ = a.after(b, "// app.js", `onload = () => { document.body.innerHTML = "Sorry"; console.error(new Error("no config")) }`)
	a.want(result, Broken, "/: the page has lost most of its content")
}

func TestAllowingWritesIsNoChangeInTheApp(t *testing.T) {
	a := startApp(t)
	b := a.baseline()
	a.options.AllowWrites = true
	result, _ := a.after(b)
	if a.want(result, Same, neverWrote); !b.WroteTooLittle(a.options) {
		t.Error("the baseline would not be taken again")
	}

	a.options.Ignore = []Ignored{{Element: `*text "*"*`}}
	result, _ = a.after(b, "Free delivery", "Free undefined")
	a.want(result, Broken, "undefined")
}
