package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/browserpane"
	"porthole/gateway/transport"
	"porthole/journeys/workbench"
)

func TestActionsAskAndEachAnswerLastsAsLongAsItSays(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	origin, snapshot := f.open(buttonsPage)
	f.call("browser_act", `{"steps":[{"action":"hover","text":"Add"},{"action":"scroll","y":5},{"action":"viewport","value":"800x600"},
		{"action":"expect","text":"Pay"},{"action":"extract","text":"Pay"}]}`).ok("completed 5 of 5")
	f.wantVerdict(VerdictFree)

	denied := f.call("browser_act", `{"steps":[{"action":"open","url":"/hit/opened"},{"action":"click","text":"Add"}]}`)
	denied.answered(Deny).fails("completed 0 of 2", "did not allow")
	f.wantVerdict(VerdictDenied)
	f.wantHits()

	once := f.call("browser_act", `{"steps":[{"action":"fill","ref":%q,"value":"SUMMER"},{"action":"click","ref":%q}]}`, f.ref(snapshot, "Coupon"), f.ref(snapshot, "Add"))
	question := once.question()
	f.equal(question.Title, "The agent wants to click and type on "+origin[len("http://"):])
	f.equal(question.Detail, `Fill textbox "Coupon" with "SUMMER", then click button "Add"`)
	if driver := f.pane.State().Driver; driver != "" {
		t.Errorf("%s holds the page while the person decides", driver)
	}
	question.answer <- Answer{Choice: AllowOnce}
	once.ok("completed 2 of 2")
	f.wantVerdict(VerdictOnce)
	if f.thread.Status().MayAct() {
		t.Fatal("Allow once outlasted its call")
	}

	f.call("browser_click", `{"text":"Add"}`).answered(AllowForThread).ok()
	f.call("browser_click", `{"text":"Pay"}`).ok()
	f.wantVerdict(VerdictThread)
	f.wantHits("add", "add", "pay")

	f.thread.TakeOver()
	f.call("browser_click", `{"text":"Pay"}`).answered(Deny).fails()
	f.call("browser_click", `{"text":"Add"}`).answered(AllowForThread).ok()
	f.thread.ForgetAgent()
	f.call("browser_click", `{"text":"Pay"}`).answered(Deny).fails()
	f.wantHits("add", "add", "pay", "add")
}

func TestEverythingThatChangesSomethingAsks(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.open(buttonsPage)
	f.thread.AllowScripts(true)
	if err := f.browser.SaveProfile(browserpane.ProfileInfo{Name: "admin"}); err != nil {
		t.Fatal(err)
	}
	for _, step := range []string{
		`"click","text":"Add"`, `"fill","label":"Coupon","value":"x"`, `"type","value":"x"`, `"press","keys":"Enter"`,
		`"drag","text":"Add","to":{"text":"Pay"}`, `"upload","label":"Coupon","files":["a"]`, `"download","text":"Add"`,
		`"dialog","accept":true`, `"login","value":"ann"`, `"use","value":"search"`,
	} {
		f.call("browser_act", `{"steps":[{"action":%s}]}`, step).answered(Deny).fails("did not allow")
	}
	for _, action := range []string{
		`"offline","on":true`, `"auto_dismiss","on":true`, `"set_cookie","name":"a","value":"b"`, `"clear_cookies"`, `"use_profile","name":"private"`,
		`"create_profile","name":"new"`, `"describe_profile","name":"admin","value":"x"`, `"delete_profile","name":"admin"`,
	} {
		f.call("browser_context", `{"action":%s}`, action).answered(Deny).fails("did not allow")
	}
	f.call("browser_eval", `{"script":"fetch('/hit/eval')"}`).answered(Deny).fails("did not allow")

	f.wantHits()
	f.call("browser_context", `{"action":"cookies"}`).ok("no cookies")
	if state := f.pane.State(); state.Offline || state.AutoDismiss || state.Profile != browserpane.SharedProfile ||
		!slices.Equal(f.browser.Profiles(), []browserpane.ProfileInfo{{Name: "admin"}}) {
		t.Fatalf("something changed: %+v, %+v", state, f.browser.Profiles())
	}
}

func TestFullAccessDoesNotAskUntilThePersonTakesOver(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.open(buttonsPage)
	f.thread.SetFullAccess(true)
	f.call("browser_click", `{"text":"Add"}`).ok()
	f.wantVerdict(VerdictFullAccess)

	f.thread.TakeOver()
	f.thread.SetFullAccess(true) // the app repeats the setting at each change to the thread
	f.call("browser_click", `{"text":"Add"}`).answered(AllowOnce).ok()
	f.call("browser_click", `{"text":"Add"}`).answered(AllowForThread).ok()
	f.call("browser_click", `{"text":"Add"}`).ok()

	f.thread.SetFullAccess(false)
	waiting := f.call("browser_click", `{"text":"Pay"}`)
	question := waiting.question()
	f.thread.SetFullAccess(true)
	<-question.withdrawn
	waiting.ok()
	f.wantHits("add", "add", "add", "add", "pay")
}

// The pane is not told here, so that only the gateway's own check stands between the steps.
func TestTakeOverStopsABatchAndTheCallsQueuedBehindIt(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.open(buttonsPage)
	f.thread.SetFullAccess(true)
	running := f.call("browser_act", `{"steps":[{"action":"click","text":"Add"},{"action":"open","url":"/hold"},{"action":"click","text":"Pay"}]}`)
	release := running.held()
	queued := f.call("browser_context", `{"action":"set_cookie","name":"a","value":"b"}`)
	f.awaitCalls(2)
	f.thread.TakeOver()
	close(release)

	running.fails("completed 2 of 3", "took over")
	queued.fails("took over")
	f.wantVerdict(VerdictTakenOver)
	f.wantHits("add")

	asking := f.call("browser_click", `{"text":"Pay"}`)
	question := asking.question()
	f.thread.TakeOver()
	question.answer <- Answer{Choice: AllowForThread}
	asking.fails("took over")
	if f.thread.Status().MayAct() {
		t.Fatal("an answer to a withdrawn question counted")
	}
}

func TestACallThatWasTakenOverAsksNothing(t *testing.T) {
	t.Parallel()
	var arrived atomic.Pointer[Thread]
	// Off is asked between a call's arrival and its first question.
	f := newFixture(t, func(config *Config) {
		config.Off = func() bool {
			if thread := arrived.Load(); thread != nil {
				thread.TakeOver()
			}
			return false
		}
	})
	f.open(buttonsPage)
	arrived.Store(f.thread)
	f.call("browser_context", `{"action":"set_cookie","name":"a","value":"b"}`).fails("took over")
	f.wantVerdict(VerdictTakenOver)
}

func TestAGateInABatchWaitsForThePersonAndNoStepIsRepeated(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.open(buttonsPage)
	batch := f.call("browser_act", `{"steps":[{"action":"click","text":"Add"},{"action":"click","text":"Pay","gate":true}]}`)
	batch.answered(AllowForThread).question()
	f.thread.Interrupt()
	batch.fails("completed 1 of 2", "next: send only the steps from 2 on")
	f.wantHits("add")
}

func TestCallsQueueAndASecondAgentIsToldWhoDrives(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	origin := f.serve(buttonsPage)
	f.thread.SetFullAccess(true)
	opening := f.call("browser_open", `{"url":"%s/hold"}`, origin)
	release := opening.held()
	own := f.call("browser_click", `{"text":"Add"}`)
	f.callAs(f.connect("first agent", nil), "browser_click", `{"text":"Pay"}`).fails("in use by first agent (session 1)")
	close(release)
	opening.ok()
	own.ok("Added 1")
	f.wantHits("add")
}

func TestWithNoWindowTheClientAsksOrTheCallIsRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t, func(config *Config) { config.Person = nil })
	f.open(buttonsPage)
	f.call("browser_click", `{"text":"Pay"}`).fails("refused", "--access full")
	f.wantVerdict(VerdictRefused)

	answers := make(chan *mcp.ElicitResult, 1)
	agent := f.connect("editor", &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		if choices := ElicitedChoices(request.Params); !slices.Equal(choices, []string{"Don't allow", "Allow once", "Allow for this thread"}) {
			t.Errorf("the choices are %q", choices)
		}
		select {
		case answer := <-answers:
			return answer, nil
		case <-t.Context().Done(): // closing the session waits for this handler
			return nil, t.Context().Err()
		}
	}})
	click := func(button string, answer *mcp.ElicitResult) pending {
		select {
		case answers <- answer:
		default:
			t.Fatal("the last call did not ask")
		}
		return f.callAs(agent, "browser_click", `{"text":%q}`, button)
	}
	for _, unanswered := range []*mcp.ElicitResult{{Action: "cancel"}, {Action: "accept"}, ElicitedAnswer("yes")} {
		click("Pay", unanswered).fails("completed 0 of 1", "refused", "--access full")
	}
	click("Pay", &mcp.ElicitResult{Action: "cancel"}).fails("without an answer")
	f.wantVerdict(VerdictUnanswered)
	click("Pay", &mcp.ElicitResult{Action: "decline"}).fails("your client declined", "--access full")
	click("Pay", ElicitedAnswer("Don't allow")).fails("the person did not allow this")
	for _, yes := range []Choice{AllowOnce, AllowForThread} {
		click("Add", ElicitedAnswer(yes.Label())).ok()
	}
	f.callAs(agent, "browser_click", `{"text":"Add"}`).ok()
	f.wantHits("add", "add", "add")
}

func TestSwitchedOffRefusesEveryTool(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.thread.SetFullAccess(true)
	f.thread.AllowScripts(true)
	f.off.Store(true)
	for _, tool := range allTools() {
		f.call(tool.name, `{}`).fails("switched Porthole's gateway off")
		f.wantVerdict(VerdictRefused)
	}
}

func TestScriptsExistOnlyBehindTheirSwitch(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	origin, _ := f.open(buttonsPage)
	f.thread.SetFullAccess(true)
	listed := func() bool {
		return slices.ContainsFunc(must(f.agent.ListTools(t.Context(), nil)).Tools, func(tool *mcp.Tool) bool { return tool.Name == "browser_eval" })
	}
	const script = `{"script":"fetch('/hit/eval'); 6 * 7"}`
	f.call("browser_eval", script).fails("unknown tool")
	if listed() {
		t.Fatal("Full access lists browser_eval")
	}
	f.thread.AllowScripts(true)
	if !listed() {
		t.Fatal("browser_eval is not listed")
	}
	f.call("browser_eval", script).ok("result: 42", untrustedMark)

	opening := f.call("browser_open", `{"url":"%s/hold"}`, origin)
	release := opening.held()
	queued := f.call("browser_eval", script)
	f.awaitCalls(2)
	f.thread.AllowScripts(false)
	close(release)
	opening.ok()
	queued.fails("not allowed scripts")
	f.wantHits("eval")
}

func TestAHalfConfiguredThreadDoesNotConstruct(t *testing.T) {
	t.Parallel()
	whole := newFixture(t).thread.config
	for name, remove := range map[string]func(*Config){
		"ProjectDir": func(c *Config) { c.ProjectDir = "" }, "Browser": func(c *Config) { c.Browser = nil },
		"Journeys": func(c *Config) { c.Journeys = nil }, "Off": func(c *Config) { c.Off = nil },
	} {
		config := whole
		remove(&config)
		if _, err := NewThread(config); err == nil {
			t.Errorf("a thread was made without %s", name)
		}
	}
}

// This runs on a fake clock, and so with no page: an allowed call shows itself by reaching for the browser.
func TestASlowAnswerKeepsOneQuestionOpenAndTheAgentAlive(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{T: t, asked: make(chan asked, 4)}
		f.thread = must(NewThread(Config{
			ProjectDir: "/", Person: f, Off: f.off.Load, Journeys: workbench.New(workbench.Config{}),
			Browser: func(context.Context) (*browserpane.Guard, error) { return nil, errors.New("was allowed") },
		}))
		serverEnd, agentEnd := mcp.NewInMemoryTransports()
		must(f.thread.server.Connect(t.Context(), serverEnd, nil))
		progress := make(chan struct{}, 100)
		agent := must(transport.Connect(t.Context(), agentEnd, "agent", &mcp.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { progress <- struct{}{} },
		}))
		defer f.thread.Close()
		clearCookie := func(name string, meta mcp.Meta) (string, time.Duration) {
			began := time.Now()
			arguments := json.RawMessage(`{"action":"clear_cookies","name":"` + name + `"}`)
			return textOf(must(agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser_context", Arguments: arguments, Meta: meta}))), time.Since(began)
		}

		text, took := clearCookie("a", nil)
		if f.contains(text, "still waiting"); took >= time.Minute {
			t.Fatalf("a silent call waited for %s", took)
		}
		text, took = clearCookie("a", mcp.Meta{"progressToken": "p"})
		if f.contains(text, "still waiting"); took >= 5*time.Minute || len(progress) < int(took/(10*time.Second))-1 || len(f.asked) != 1 {
			t.Fatalf("%s, %d reports of progress, %d questions", took, len(progress), len(f.asked))
		}
		(<-f.asked).answer <- Answer{Choice: AllowOnce}
		text, _ = clearCookie("a", nil)
		f.contains(text, "was allowed")

		// An answer counts only for the call that it was about.
		clearCookie("b", nil)
		(<-f.asked).answer <- Answer{Choice: AllowOnce}
		synctest.Wait()
		text, _ = clearCookie("c", nil)
		f.contains(text, "still waiting")

		left := <-f.asked
		time.AfterFunc(time.Second, f.thread.Interrupt)
		text, _ = clearCookie("c", nil)
		f.contains(text, "withdrawn")
		<-left.withdrawn
	})
}
