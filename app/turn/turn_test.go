package turn

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"porthole/app/devserver"
	"porthole/app/events"
	"porthole/app/exchange"
	"porthole/app/project"
	pt "porthole/app/project/projecttest"
	"porthole/app/resend"
	"porthole/app/servererrors"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/traces"
	"porthole/journeys/replay"
)

const (
	journeyFile = ".porthole/journeys/search.json"
	journey     = "{\"version\": 1, \"name\": \"Search\", \"steps\": [\n{\"action\": \"expect\", \"text\": \"2 results\"}\n]}\n"
	writes      = "note Replays write to your dev database"
)

// A bench has real threads, checks, servers and requests. Its journeys end as the test says.
type bench struct {
	*Runner
	t       *testing.T
	thread  threads.Thread
	replays []replay.Status // how the next replays end; then they pass
	refuse  error
}

type noSecrets struct{}

func (noSecrets) Exchange(exchange.Exchange) servererrors.Shown { return servererrors.Shown{} }
func (noSecrets) Text(text string) string                       { return text }

func newBench(t *testing.T, config string) *bench {
	st, err := store.Open(t.TempDir())
	pt.Must(t, err)
	bus := new(events.Bus)
	service, err := threads.New(st, bus, threads.Options{})
	pt.Must(t, err)
	receiver, err := traces.Listen("127.0.0.1:0")
	pt.Must(t, err)
	servers := devserver.New(devserver.Options{})
	t.Cleanup(func() { service.Close(); servers.Close(); receiver.Close(); st.Close() })
	owner, err := service.AddProject(pt.New(t, pt.Files{project.ConfigFile: config, journeyFile: journey, ".gitignore": "*.tmp"}))
	pt.Must(t, err)

	b := &bench{t: t}
	b.thread, err = service.Create(threads.NewThread{ProjectID: owner.ID, Kind: store.Terminal})
	pt.Must(t, err)
	b.Runner = New(Options{
		Threads: service, Store: st, Bus: bus, Servers: servers,
		Errors:      servererrors.New(servererrors.Options{Servers: servers, Traces: receiver, Redactor: noSecrets{}, OnChange: func(string) {}}),
		FixAttempts: func() int { return 2 },
		Redact:      noSecrets{}.Text,
		Allow:       func(context.Context, string, []project.Command) error { return b.refuse },
		Base:        func(context.Context, string, string) string { return "" },
		Dir:         t.TempDir(),
		Session:     func(context.Context, string) resend.Session { return resend.Session{} },
		SameData:    func(ctx context.Context, _, _ string, work func(context.Context) error) error { return work(ctx) },
		Replay: func(context.Context, string, string) replay.Result {
			result := replay.Result{Name: "Search", Status: replay.Passed, Base: "http://localhost"}
			if len(b.replays) > 0 {
				result.Status, b.replays = b.replays[0], b.replays[1:]
				result.Failure = &replay.Failure{Step: 1, Message: "Step 1 of 1: 0 results"}
			}
			return result
		},
		AfterPicture: func(context.Context, string) {},
	})
	pt.Must(t, b.SetEnabled(owner.ID, true))
	return b
}

// turn runs one in which the agent writes the files, and checks the card that follows it.
func (b *bench) turn(message store.Message, files pt.Files, outcome threads.Outcome, want ...string) (lines []Line) {
	b.t.Helper()
	service := b.options.Threads
	_, err := threads.MessageCard.Post(service, b.thread.ID, message)
	pt.Must(b.t, err)
	turn := service.BeginTurn(b.t.Context(), b.thread.ID, message)
	pt.Write(b.t, b.thread.Folder, files)
	service.EndTurn(b.t.Context(), turn, outcome)

	entries, err := service.Entries(b.thread.ID, 0, 1)
	pt.Must(b.t, err)
	results, _ := ResultsCard.Read(entries[0])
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
	return b.turn(store.Message{}, files, threads.Completed, want...)
}

func (b *bench) expectFeedback(want string) {
	b.t.Helper()
	if got := b.TakeFeedback(b.thread.ID); !strings.Contains(got, want) || want == "" && got != "" {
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

	b.turn(store.Message{}, pt.Files{"b.js": ""}, threads.Stopped)
	b.edit(nil, passed...)

	pt.Must(t, b.SetEnabled(b.thread.ProjectID, false))
	b.edit(pt.Files{"c.js": ""})
}

func TestFailuresGoBackTwice(t *testing.T) {
	b := newBench(t, `{"checks": "cat bug && exit 1 || true"}`)
	failed, fix := "failed Check failed: cat bug && exit 1 || true; ", store.Message{Automatic: true}
	b.edit(pt.Files{"bug": "type error in Cart.tsx"}, failed+"sent back, fix 1 of 2")
	b.expectFeedback("type error in Cart.tsx")
	b.turn(fix, nil, threads.Completed, failed+"sent back, fix 2 of 2")
	b.turn(fix, nil, threads.Completed, failed+"no automatic fixes left")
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
	if _, err := os.Stat(filepath.Join(b.thread.Folder, "ran")); err == nil {
		t.Error("a check ran without trust")
	}
	b.turn(store.Message{}, pt.Files{project.ConfigFile: "{}"}, threads.Stopped, "warning This turn deleted the checks")
}

func TestStopEndsTheChecks(t *testing.T) {
	b := newBench(t, `{"checks": "sleep 600"}`)
	threads.EntrySaved.Subscribe(b.options.Bus, func(entry store.Entry) {
		if _, isCard := ResultsCard.Read(entry); isCard {
			go b.options.Threads.Stop(b.thread.ID)
		}
	})
	b.edit(pt.Files{"a.js": ""}, "note Running sleep 600; stopped")
	b.expectFeedback("")
}

func TestCrashedServerGoesBackWithItsOutput(t *testing.T) {
	b := newBench(t, fmt.Sprintf(`{"servers": [{"command": "sh start.sh", "url": %d, "watch": "start.sh"}]}`, pt.FreePort(t)))
	working := pt.Files{"start.sh": "exec php -S 127.0.0.1:$PORT"}
	pt.Write(t, b.thread.Folder, working)
	pt.Must(t, b.options.Servers.Ensure(t.Context(), b.thread.Folder))

	b.edit(pt.Files{"start.sh": "echo cannot compile; exit 1"}, "failed A server is down after this turn; sent back, fix 1 of 2")
	b.expectFeedback("cannot compile")
	b.edit(working, "passed Journey passed: Search", writes)
}

func TestRequestsAreResentUntilTheyHaveAVerdict(t *testing.T) {
	b := newBench(t, `{"data": {"sqlite": "dev.db"}}`)
	pt.Must(t, b.SetEnabled(b.thread.ProjectID, false))
	var status atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) }))
	defer site.Close()
	attached := func(ticked bool) store.Message {
		address, _ := url.Parse(site.URL + "/checkout")
		b.options.Errors.Record(b.thread.ID, b.thread.Folder, exchange.Exchange{Method: "POST", URL: address, Status: 500})
		attachments := b.options.Errors.Take(t.Context(), b.thread.ID)
		attachments[0].Option.Checked = ticked
		return store.Message{Attachments: attachments}
	}

	status.Store(500)
	b.turn(attached(false), nil, threads.Completed)
	b.turn(attached(true), nil, threads.Failed)
	b.edit(nil, "failed Replayed POST /checkout: still 500")
	b.expectFeedback("")
	status.Store(200)
	b.edit(nil, "passed Replayed POST /checkout: was 500, now 200")
	b.edit(nil)

	status.Store(419)
	b.turn(attached(true), nil, threads.Completed, "warning Replayed POST /checkout: could not verify")
	b.edit(nil)
}

func (b *bench) expectNotice(want string) {
	b.t.Helper()
	if got := b.TakeNotice(b.thread.ID); !strings.Contains(got, want) || want == "" && got != "" {
		b.t.Errorf("the person is told %q, want %q", got, want)
	}
}

func TestFailureStandsUntilItPasses(t *testing.T) {
	b := newBench(t, `{"data": {"sqlite": "dev.db"}}`)
	b.options.FixAttempts = func() int { return 1 }
	b.replays = slices.Repeat([]replay.Status{replay.Failed}, 6)
	b.edit(pt.Files{"a.js": ""}, "failed Journey failed: Search; sent back, fix 1 of 1")
	b.expectNotice("")
	b.turn(store.Message{Automatic: true}, nil, threads.Completed, "failed Journey failed: Search; no automatic fixes left")
	b.expectNotice("Journey failed: Search (no automatic fixes left). Step 1 of 1")
	b.edit(nil, "failed Journey failed: Search; no automatic fixes left")
	b.edit(nil, "passed Journey passed: Search")
	b.edit(nil)
}

func TestTurnCutByAKillIsTestedAfterTheRestart(t *testing.T) {
	b := newBench(t, `{"data": {"sqlite": "dev.db"}}`)
	b.options.Threads.BeginTurn(t.Context(), b.thread.ID, store.Message{})
	pt.Write(t, b.thread.Folder, pt.Files{journeyFile: strings.Replace(journey, "2 results", "results", 1)})

	options := b.options
	var err error
	options.Threads, err = threads.New(options.Store, options.Bus, threads.Options{})
	pt.Must(t, err)
	t.Cleanup(options.Threads.Close)
	b.Runner = New(options)
	entries, _ := options.Threads.Entries(b.thread.ID, 0, 1)
	if marked, _ := ResultsCard.Read(entries[0]); !slices.Contains(marked.Lines, cutShort) || !b.Untested(b.thread.ID) {
		t.Errorf("after the restart the card reads %v", marked)
	}
	b.edit(nil, "warning This turn edited the journey Search", "passed Journey passed: Search")
	b.expectNotice("This turn edited the journey Search")
	b.edit(nil)
}

func TestFixThatWeakensAJourneyGoesBack(t *testing.T) {
	b := newBench(t, `{"data": {"sqlite": "dev.db"}}`)
	lenient := pt.Files{journeyFile: strings.Replace(journey, `"steps"`, `"allowErrors": ["500"], "steps"`, 1)}
	b.turn(store.Message{Automatic: true}, lenient, threads.Completed,
		"failed This turn weakened the journey Search; sent back, fix 1 of 2", "passed Journey passed: Search")
	b.expectFeedback("Put it back")
	b.turn(store.Message{Automatic: true}, nil, threads.Completed, "passed Journey passed: Search")
	b.expectNotice("This turn weakened the journey Search")
}
