package afterturn

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"porthole/app/afterturn/resend"
	"porthole/app/errors/server"
	"porthole/app/project"
	"porthole/app/project/devserver"
	pt "porthole/app/project/projecttest"
	"porthole/browserpane/history"
	"porthole/journeys/replay"
)

const (
	journeyFile = ".porthole/journeys/search.json"
	journey     = "{\"version\": 1, \"name\": \"Search\", \"steps\": [\n{\"action\": \"expect\", \"text\": \"2 results\"}\n]}\n"
	writes      = "note Replays write to your dev database"
)

// A bench has real checks, servers and requests. Its journeys end as the test says.
type bench struct {
	*Runner
	t       *testing.T
	dir     string
	off     bool
	replays []replay.Status // how the next replays end; then they pass
	refuse  error
}

type noSecrets struct{}

func (noSecrets) RedactRequest(r history.Request) history.Request { return r }
func (noSecrets) Redact(text string) string                       { return text }

func newBench(t *testing.T, config string) *bench {
	t.Parallel()
	servers := devserver.New(devserver.Options{})
	t.Cleanup(servers.Close)
	b := &bench{t: t, dir: pt.New(t, pt.Files{project.ConfigFile: config, journeyFile: journey, ".gitignore": "*.tmp"})}
	b.Runner = New(Options{
		Dir: b.dir, Backlog: filepath.Join(t.TempDir(), "backlog"), Servers: servers,
		Errors:      server.New(server.Options{Dir: b.dir, Servers: servers, Redactor: noSecrets{}}),
		FixAttempts: func() int { return 2 },
		Redact:      noSecrets{}.Redact,
		Allow:       func(context.Context, []project.Command) error { return b.refuse },
		Base:        func(context.Context, string) string { return "" },
		Session:     func(context.Context) resend.Session { return resend.Session{} },
		SameData:    func(ctx context.Context, _ string, work func(context.Context) error) error { return work(ctx) },
		Replay: func(context.Context, string) replay.Result {
			result := replay.Result{Name: "Search", Status: replay.Passed, Base: "http://localhost"}
			if len(b.replays) > 0 {
				result.Status, b.replays = b.replays[0], b.replays[1:]
				result.Failure = &replay.Failure{Step: 1, Message: "Step 1 of 1: 0 results"}
			}
			return result
		},
	})
	return b
}

var stopped, fix = Turn{}, Turn{Automatic: true, Completed: true}

// turn runs one in which the agent writes the files, and checks the card that follows it.
func (b *bench) turn(turn Turn, files pt.Files, want ...string) []Line {
	b.t.Helper()
	turn.Test = !b.off
	b.Begin(b.t.Context(), turn)
	pt.Write(b.t, b.dir, files)
	return b.expectCard(b.End(b.t.Context(), turn), want...)
}

func (b *bench) expectCard(results Results, want ...string) []Line {
	b.t.Helper()
	var got []string
	for _, l := range results.Lines {
		got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s%s%s; %s", l.State, l.Text, l.Code, l.Rest, l.Aside), "; "))
	}
	if !slices.Equal(got, want) {
		b.t.Fatalf("the card reads %q\nwant %q", got, want)
	}
	return results.Lines
}

func (b *bench) edit(files pt.Files, want ...string) []Line {
	b.t.Helper()
	return b.turn(Turn{Completed: true}, files, want...)
}

func (b *bench) expectFeedback(want string) {
	b.t.Helper()
	if got := b.TakeFeedback(); !strings.Contains(got, want) || want == "" && got != "" {
		b.t.Errorf("the agent is told %q, want %q", got, want)
	}
}

func TestOnlyChangedFilesAreTested(t *testing.T) {
	b := newBench(t, `{"checks": "true"}`)
	passed := []string{"passed Checks passed", "passed Journey passed: Search"}
	b.edit(nil)
	b.edit(pt.Files{"ignored.tmp": ""})
	b.edit(pt.Files{"a.js": ""}, append(passed, writes)...)
	b.edit(nil)

	b.turn(stopped, pt.Files{"b.js": ""})
	b.edit(nil, passed...)

	b.off = true
	b.edit(pt.Files{"c.js": ""})
}

func TestFailuresGoBackTwice(t *testing.T) {
	b := newBench(t, `{"checks": "cat bug && exit 1 || true"}`)
	failed := "failed Check failed: cat bug && exit 1 || true; "
	b.edit(pt.Files{"bug": "type error in Cart.tsx"}, failed+"sent back, fix 1 of 2")
	b.expectFeedback("type error in Cart.tsx")
	b.turn(fix, nil, failed+"sent back, fix 2 of 2")
	b.turn(fix, nil, failed+"no automatic fixes left")
	b.expectFeedback("")

	b.edit(pt.Files{"bug": "another"}, failed+"sent back, fix 1 of 2")
	b.options.FixAttempts = func() int { return 0 }
	b.edit(pt.Files{"bug": "a third"}, strings.TrimSuffix(failed, "; "))
	b.expectFeedback("")
}

func TestFailedJourneyIsTriedOnceMore(t *testing.T) {
	b := newBench(t, `{"data": {"sqlite": "dev.db"}}`)
	b.replays = []replay.Status{replay.Failed}
	b.edit(pt.Files{"a.js": ""}, "warning Journey is flaky: Search")
	b.expectFeedback("")

	b.replays = []replay.Status{replay.Failed, replay.Failed}
	b.edit(pt.Files{"b.js": ""}, "failed Journey failed: Search; sent back, fix 1 of 2")
	b.expectFeedback("Step 1 of 1: 0 results")
}

func TestWeakenedTestsAreShown(t *testing.T) {
	b := newBench(t, `{"checks": "npm test"}`)
	b.refuse = errors.New("not trusted")
	lines := b.edit(pt.Files{journeyFile: strings.Replace(journey, "2 results", "results", 1), "package.json": `{"scripts": {"test": "touch ran"}}`},
		"warning This turn edited the checks", "warning This turn edited the journey Search", "warning Checks and journeys did not run")
	if !strings.Contains(lines[0].Diff, "+    test: touch ran") || !strings.Contains(lines[1].Diff, `-{"action": "expect", "text": "2 results"}`) {
		t.Errorf("the changes are shown as %q and %q", lines[0].Diff, lines[1].Diff)
	}
	if _, err := os.Stat(filepath.Join(b.dir, "ran")); err == nil {
		t.Error("a check ran without trust")
	}
	b.turn(stopped, pt.Files{project.ConfigFile: "{}"}, "warning This turn deleted the checks")
}

func TestStopEndsTheChecks(t *testing.T) {
	b := newBench(t, `{"checks": "sleep 600"}`)
	ctx, stop := context.WithCancel(t.Context())
	b.options.NewCard = func() func(Results) { return func(Results) { stop() } }
	b.expectCard(b.End(ctx, Turn{Test: true, Completed: true}), "note Running sleep 600; stopped")
	b.expectFeedback("")
}

func TestCrashedServerGoesBackWithItsOutput(t *testing.T) {
	b := newBench(t, fmt.Sprintf(`{"servers": [{"command": "sh start.sh", "url": %d, "watch": "start.sh"}]}`, pt.FreePort(t)))
	working := pt.Files{"start.sh": "exec php -S 127.0.0.1:$PORT"}
	pt.Write(t, b.dir, working)
	pt.Must(t, b.options.Servers.Ensure(t.Context(), b.dir))

	b.edit(pt.Files{"start.sh": "echo cannot compile; exit 1"}, "failed A server is down after this turn; sent back, fix 1 of 2")
	b.expectFeedback("cannot compile")
	b.edit(working, "passed Journey passed: Search", writes)
}

func TestRequestsAreResentUntilTheyHaveAVerdict(t *testing.T) {
	b := newBench(t, `{"data": {"sqlite": "dev.db"}}`)
	b.off = true
	var status atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) }))
	defer site.Close()
	attach := func() {
		b.options.Errors.Record(history.Request{Method: "POST", URL: site.URL + "/checkout", Status: 500, RequestHeaders: http.Header{}})
		b.Resend([]server.Reference{b.options.Errors.Take(t.Context())[0].Reference})
	}

	status.Store(500)
	attach()
	b.turn(stopped, nil)
	b.edit(nil, "failed Replayed POST /checkout: still 500")
	b.expectFeedback("")
	status.Store(200)
	b.edit(nil, "passed Replayed POST /checkout: was 500, now 200")
	b.edit(nil)

	status.Store(419)
	attach()
	b.edit(nil, "warning Replayed POST /checkout: could not verify")
	b.edit(nil)
}

func (b *bench) expectNotice(want string) {
	b.t.Helper()
	if got := b.TakeNotice(); !strings.Contains(got, want) || want == "" && got != "" {
		b.t.Errorf("the person is told %q, want %q", got, want)
	}
}

func TestFailureStandsUntilItPasses(t *testing.T) {
	b := newBench(t, `{"data": {"sqlite": "dev.db"}}`)
	b.options.FixAttempts = func() int { return 1 }
	b.replays = slices.Repeat([]replay.Status{replay.Failed}, 6)
	b.edit(pt.Files{"a.js": ""}, "failed Journey failed: Search; sent back, fix 1 of 1")
	b.expectNotice("")
	b.turn(fix, nil, "failed Journey failed: Search; no automatic fixes left")
	b.expectNotice("Journey failed: Search (no automatic fixes left). Step 1 of 1")
	b.edit(nil, "failed Journey failed: Search; no automatic fixes left")
	b.edit(nil, "passed Journey passed: Search")
	b.edit(nil)
}

func TestTurnCutByAKillIsTestedAfterTheRestart(t *testing.T) {
	b := newBench(t, `{"data": {"sqlite": "dev.db"}}`)
	b.Begin(t.Context(), Turn{Test: true})
	pt.Write(t, b.dir, pt.Files{journeyFile: strings.Replace(journey, "2 results", "results", 1)})

	if b.Runner = New(b.options); !InTurn(b.options.Backlog) || !Untested(b.options.Backlog) {
		t.Error("the turn is forgotten")
	}
	b.expectCard(Results{Lines: []Line{{State: Running, Text: "Replaying"}}}.CutShort().CutShort(), "note Replaying; stopped", "warning "+cutShort.Text)
	b.edit(nil, "warning This turn edited the journey Search", "passed Journey passed: Search")
	b.expectNotice("This turn edited the journey Search")
	b.edit(nil)
}

func TestFixThatWeakensAJourneyGoesBack(t *testing.T) {
	b := newBench(t, `{"data": {"sqlite": "dev.db"}}`)
	lenient := pt.Files{journeyFile: strings.Replace(journey, `"steps"`, `"allowErrors": ["500"], "steps"`, 1)}
	b.turn(fix, lenient,
		"failed This turn weakened the journey Search; sent back, fix 1 of 2", "passed Journey passed: Search")
	b.expectFeedback("Put it back")
	b.turn(fix, nil, "passed Journey passed: Search")
	b.expectNotice("This turn weakened the journey Search")
}

func TestFixThatDisablesAJourneyGoesBack(t *testing.T) {
	b := newBench(t, `{"data": {"sqlite": "dev.db"}}`)
	b.replays = []replay.Status{replay.Failed, replay.Failed}
	b.turn(fix, pt.Files{journeyFile: strings.Replace(journey, `"steps"`, `"disabled": true, "steps"`, 1)},
		"failed This turn weakened the journey Search; sent back, fix 1 of 2", "note Journey disabled: Search")
}
