package replay_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"porthole/browserpane/browsertest"
	"porthole/journeys/journeytest"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/secrets"
)

const wrong = "wr0ng & Tea!"

func TestMain(m *testing.M) {
	os.Setenv(secrets.EnvPrefix+"PASSWORD", journeytest.Password)
	os.Setenv(secrets.EnvPrefix+"SEED", journeytest.Seed)
	os.Setenv(secrets.EnvPrefix+"WRONG", wrong)
	browsertest.Main(m)
}

type fixture struct {
	journeytest.Project
	t       *testing.T
	app     *journeytest.App
	pool    *replay.PagePool
	options replay.Options
}

func setUp(t *testing.T) *fixture {
	f := &fixture{Project: journeytest.NewProject(t), t: t, app: journeytest.StartApp(t), pool: replay.NewPagePool(browsertest.New(t))}
	t.Cleanup(f.pool.Close)
	f.options = replay.Options{Library: f.Library, Secrets: secrets.Open(f.Dir()), Sessions: new(replay.Sessions), Base: f.app.URL}
	return f
}

func (f *fixture) play(entry library.Entry, want replay.Status, text ...string) replay.Result {
	f.t.Helper()
	plan, err := f.Plan(entry)
	if err != nil {
		f.t.Fatal(err)
	}
	result := replay.Play(f.t.Context(), plan, f.pool.Page, f.options)
	if result.Status != want {
		f.t.Fatalf("want %s, got %s", want, result.Text())
	}
	journeytest.WantText(f.t, result.Text(), text...)
	return result
}

const (
	open    = `{"action": "open", "url": "/"}`
	heading = `{"action": "expect", "text": "Tea desk"}`
)

func click(text string) string { return `{"action": "click", "text": "` + text + `"}` }

func TestTheTourPassesAndFailsWhenTheAppIsBroken(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.Tour()
	tour := f.Read(".porthole/journeys/tour.json")
	result := f.play(tour, replay.Passed, "on "+f.app.URL, `output order: "41"`, "failed and was allowed to", "page error: GET")
	if got := result.Outputs["name"]; got != `Ann "A" O'Neil & co` {
		t.Errorf("extracted %q", got)
	}

	f.app.Broken.Store(true)
	failure := f.play(tour, replay.Failed, `Step 28 of 34, expect testid "total" with "$18": `, "$18.50").Failure
	if failure.Step != 28 || failure.URL != f.app.URL+"/" || len(failure.Picture) == 0 || failure.Matches == nil || *failure.Matches != 0 {
		t.Errorf("%+v", failure)
	}
}

func TestNeverAFalsePass(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.Journey("inner", open, `{"action": "click", "text": "Fllow", "timeout": 100}`)
	f.Login("ann")
	for _, c := range []struct {
		fields string
		steps  []string
		status replay.Status
		text   string
	}{
		{"", []string{open, `{"action": "wait", "text": "Tea desk"}`}, replay.Error, "no expect step ran"},
		{"", []string{open, `{"action": "group", "text": "Nowhere", "steps": [` + heading + `]}`}, replay.Error, "no expect step ran"},
		{"", []string{open, `{"action": "expect", "text": "Nowhere", "skipIfMissing": true}`}, replay.Error, "no expect step ran"},
		{"", []string{open, `{"action": "expect", "text": "Nowhere", "allowFailure": true, "timeout": 50}`}, replay.Error, "no expect step ran"},
		{"", []string{`{"action": "login", "value": "ann"}`}, replay.Error, "no expect step ran"},
		{`"params": {"sum": ""},`, []string{open, `{"action": "expect", "testid": "total", "text": "{{sum}}"}`}, replay.Error, "its text came out empty"},
		{"", []string{open, `{"action": "expect", "text": "Archive", "timeout": 50}`}, replay.Failed, "Step 2 of 2"},
		{"", []string{open, `{"action": "expect", "text": "104", "timeout": 50}`}, replay.Failed, "Step 2 of 2"},
		{"", []string{open, `{"action": "click", "text": "Delete", "timeout": 50}`, heading}, replay.Failed, "matches: 2"},
		{"", []string{open, click("Crash"), heading}, replay.Failed, `Step 2 of 3, click "Crash": uncaught exception`},
		{"", []string{open, `{"action": "click", "text": "Gateway", "allowFailure": true}`, heading}, replay.Failed, "/boom 502"},
		{`"allowErrors": ["/boom"],`, []string{open, click("Crash"), heading}, replay.Failed, "missing"},
		{`"allowErrors": ["missing"],`, []string{open, click("Crash"), heading}, replay.Passed, "page error: uncaught"},
		{"", []string{open, click("Complain"), heading}, replay.Passed, "page error: console.error: only a complaint"},
		{"", []string{open, `{"action": "use", "value": "inner"}`, heading}, replay.Failed, `Step 2 of 3, use "inner" › click "Fllow": `},
		{"", []string{`{"action": "open", "url": "/account"}`, `{"action": "click", "text": "Orders", "timeout": 50}`}, replay.Failed, "the page is a sign-in page"},
		{"", []string{open, `{"action": "fill", "label": "Name", "value": "{{secret.UNSET}}"}`}, replay.Error, "PORTHOLE_SECRET_UNSET"},
		{`"params": {"p": "{{secret.PASSWORD}}"},`, []string{open, `{"action": "fill", "label": "Name", "value": "{{p}}"}`,
			`{"action": "expect", "label": "Name", "value": "{{{{secret.PASSWORD}}"}`}, replay.Passed, ""},
	} {
		f.play(f.JourneyWith("a", c.fields, c.steps...), c.status, c.text)
	}
}

func TestOnlyASignInPageIsCalledOne(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	const password = `<input type="password">`
	for path, c := range map[string]struct {
		body   string
		signIn bool
	}{
		"/door":     {`<form><input>` + password + `<input type="checkbox"><input type="hidden"><input type="submit"></form>`, true},
		"/login":    {`<form><input></form>`, true},
		"/choose":   {`<form>` + password + password + `</form>`, false},
		"/register": {`<form><input><input><input type="email"><textarea></textarea>` + password + `</form>`, false},
		"/settings": {`<a href="/">Log out</a><form>` + password + `</form>`, false},
	} {
		f.app.Page(path, c.body)
		entry := f.Journey("a", `{"action": "open", "url": "`+path+`"}`, `{"action": "expect", "text": "Orders", "timeout": 50}`)
		if got := f.play(entry, replay.Failed).Failure.SignInPage; got != c.signIn {
			t.Errorf("%s is called a sign-in page: %v", path, got)
		}
	}
}

func TestAJourneyThatSignsInIsNotToldToLogIn(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	entry := f.Journey("a", `{"action": "open", "url": "/account"}`, `{"action": "fill", "label": "Password", "value": "{{secret.WRONG}}"}`,
		`{"action": "expect", "text": "Signed in", "timeout": 50}`)
	if said := f.play(entry, replay.Failed).Failure.Message; !strings.HasSuffix(said, "the page is a sign-in page") {
		t.Error(said)
	}
}

func TestEachReplayStartsEmptyWithANewUnique(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.app.Page("/visit", `<p id="seen"></p><input aria-label="Name"><script>
		seen.textContent = "Seen: " + [document.cookie, localStorage.a, sessionStorage.a, innerWidth < 500 || ""].join("") + "."
		document.cookie = "a=1"; localStorage.a = sessionStorage.a = 1</script>`)
	entry := f.Journey("a", `{"action": "open", "url": "/visit"}`, `{"action": "expect", "text": "Seen: .", "timeout": 50}`,
		`{"action": "viewport", "value": "390x844"}`,
		`{"action": "fill", "label": "Name", "value": "{{unique}}"}`, `{"action": "extract", "label": "Name", "as": "name"}`)
	if first, second := f.play(entry, replay.Passed), f.play(entry, replay.Passed); first.Outputs["name"] == second.Outputs["name"] {
		t.Errorf("{{unique}} was %q twice", first.Outputs["name"])
	}
}

func TestTheBaseOutranksTheOriginAndADeadServerIsAnError(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	dead := browsertest.Closed(t)
	f.play(f.JourneyWith("a", `"origin": "`+dead+`",`, open, heading), replay.Passed, "on "+f.app.URL)
	f.options.Base = ""
	f.play(f.JourneyWith("a", `"origin": "`+f.app.URL+`",`, open, heading), replay.Passed, "on "+f.app.URL)
	if result := f.play(f.JourneyWith("a", `"origin": "`+dead+`",`, open, heading), replay.Error); !result.NoServer {
		t.Errorf("not seen as a missing server: %s", result.Text())
	}
	f.play(f.Journey("a", open, heading), replay.Error, "give --base-url")
}

func TestAGateIsAskedBeforeItsStepAndCannotBeTolerated(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.Journey("pay", `{"action": "click", "text": "Pay now", "gate": true}`)
	entry := f.Journey("a", open, `{"action": "use", "value": "pay"}`, heading)
	f.options.Gate = func(_ context.Context, gate library.Gate) error { return fmt.Errorf("no to %s", gate) }
	if result := f.play(entry, replay.Error, `no to step 2.1, click "Pay now"`); !result.Interrupted || f.app.Payments.Load() != 0 {
		t.Errorf("%d payments; %+v", f.app.Payments.Load(), result)
	}
}

func TestAWrapCanInterrupt(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.options.Wrap = func(ctx context.Context, run func(context.Context) error) error {
		ctx, cancel := context.WithCancelCause(ctx)
		go func() {
			journeytest.Await(t, "the payment", func() bool { return f.app.Payments.Load() > 0 })
			cancel(errors.New("the person typed"))
		}()
		return run(ctx)
	}
	entry := f.Journey("a", open, click("Pay now"), `{"action": "expect", "text": "Never", "timeout": 60000, "allowFailure": true}`, heading)
	if result := f.play(entry, replay.Error, "the person typed"); !result.Interrupted {
		t.Error("not marked as interrupted")
	}
}

func TestALoginIsReusedUntilItExpires(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.Login("ann")
	f.Login("two-step")
	who := []string{`{"action": "open", "url": "/account"}`, `{"action": "expect", "text": "Badge: gold"}`, `{"action": "extract", "testid": "user", "as": "user"}`}
	entry := f.Journey("a", append([]string{`{"action": "login", "value": "ann"}`}, who...)...)
	signedIn := func(entry library.Entry, user string, signIns int32) {
		t.Helper()
		if got := f.play(entry, replay.Passed).Outputs["user"]; got != user || f.app.SignIns.Load() != signIns {
			t.Errorf("signed in as %s after %d sign-ins, want %s after %d", got, f.app.SignIns.Load(), user, signIns)
		}
	}
	signedIn(entry, "ann", 1)
	signedIn(entry, "ann", 1)
	f.app.ExpireSessions()
	signedIn(entry, "ann", 2)
	f.options.Login = "two-step"
	signedIn(entry, "two-step", 3)
	signedIn(f.Journey("b", who...), "two-step", 3)
}

func TestNoSecretReachesAResult(t *testing.T) {
	f := setUp(t)
	f.options.Code = func(context.Context, string) (string, error) { return "code-9931", nil }
	f.app.Page("/echo", `<input aria-label="Key" oninput="out.textContent += ' ' + this.value; console.error(this.value);
		history.replaceState(null, '', '?k=' + encodeURIComponent(this.value))"><p id="out">Echo</p>`)
	result := f.play(f.Journey("a", `{"action": "open", "url": "/echo"}`,
		`{"action": "fill", "label": "Key", "value": "{{ask.CODE}}"}`,
		`{"action": "fill", "label": "Key", "value": "{{secret.WRONG}}"}`,
		`{"action": "extract", "selector": "#out", "as": "echo"}`,
		`{"action": "expect", "selector": "#out", "text": "Welcome", "timeout": 50}`), replay.Failed, "Echo")
	data, _ := json.Marshal([]any{result, result.Steps})
	for _, form := range []string{"wr0ng", url.QueryEscape(wrong), "9931"} {
		if strings.Contains(string(data), form) {
			t.Errorf("%s is in %s", form, data)
		}
	}
}

func TestElyraJourneysRunByTheirOwnRules(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.app.Page("/old", `<label>Your e-mail <input oninput="say(this.value)"></label><input placeholder="Find things" oninput="say(this.value)">
		<label><input type="checkbox" checked onchange="say('box-' + this.checked)"> Keep me</label>
		<button hidden>Add</button><button onclick="say('first'); missing()">Add one</button><button onclick="say('second')">Add</button>
		<p id="log"></p><script>function say(text) { log.append(text + ",") }</script>`)
	f.play(f.File(".elyra/journeys/old.json", `{"name": "Old", "steps": [{"open": "http://localhost:1/old"},
		{"fill": {"text": "MAIL", "value": "a"}}, {"fill": {"text": "find", "value": "b"}},
		{"fill": {"text": "keep", "value": "off"}}, {"fill": {"selector": "[type=checkbox]", "value": "yes"}},
		{"click": {"text": "add"}}, {"wait": {"selector": "#log"}}, {"expect": {"text": "a,b,box-false,box-true,firs"}}]}`),
		replay.Passed, "page error: uncaught")
}

func TestJobsRunSideBySideInSeparateStorage(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	var jobs []replay.Job
	for _, user := range []string{"ann", "bob", "cy"} {
		f.Login(user)
		// Neither of the first two can end before the other has paid.
		plan, err := f.Plan(f.Journey(user, `{"action": "login", "value": "`+user+`"}`, open, click("Pay now"),
			`{"action": "open", "url": "/account", "gate": true}`, `{"action": "expect", "testid": "user", "text": "`+user+`"}`))
		if err != nil {
			t.Fatal(err)
		}
		options := f.options
		options.Gate = func(context.Context, library.Gate) error {
			journeytest.Await(t, "the other job", func() bool { return f.app.Payments.Load() >= 2 })
			return nil
		}
		jobs = append(jobs, replay.Job{Plan: plan, Options: options})
	}
	for i, result := range replay.Batch(t.Context(), jobs, 2, f.pool.Page, func(replay.Result) {}) {
		if result.Status != replay.Passed || result.Name != jobs[i].Plan.Name {
			t.Error(result.Text())
		}
	}
}

func TestALoginIsReplacedAtTheEndOfALongChainOfJourneys(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.Login("ann")
	f.Login("bob")
	entry := f.Journey("0", `{"action": "login", "value": "ann"}`, `{"action": "expect", "testid": "user", "text": "bob"}`)
	for depth := 1; depth <= 30; depth++ {
		entry = f.Journey(fmt.Sprint(depth), fmt.Sprintf(`{"action": "use", "value": "%d"}`, depth-1))
	}
	f.options.Login = "bob"
	f.play(entry, replay.Passed)
}
