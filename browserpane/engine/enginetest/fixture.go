package enginetest

import (
	"context"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"porthole/browserpane/engine"
)

const patience = 60 * time.Second

// The isolated script reports input, and the reply to a first message, so that tests can wait for them.
const reporter = `globalThis.report = sendToHost
for (const type of ["click", "input", "keydown", "change"])
	addEventListener(type, (e) => report([type, e.isTrusted, e.key ?? e.data ?? e.detail].join(" ")), true)
report(location.pathname).then((reply) => report(location.pathname + " heard: " + reply))`

// A fixture is a view and its observer, which refuses the path /refused and turns what it hears into events.
type fixture struct {
	engine.NoObserver
	ctx             context.Context
	session         engine.Session
	view            engine.View
	events, uploads chan string
	popups          chan *fixture
}

func newFixture(ctx context.Context) *fixture {
	return &fixture{ctx: ctx, events: make(chan string, 1000), uploads: make(chan string, 1), popups: make(chan *fixture, 1)}
}

func open(t *testing.T, e engine.Engine, options engine.SessionOptions, url string) *fixture {
	ctx, cancel := context.WithTimeout(context.Background(), 5*patience)
	f := newFixture(ctx)
	var err error
	f.session, err = e.NewSession(options)
	check(t, err)
	f.view, err = f.session.NewView(engine.ViewOptions{Observer: f, Size: image.Pt(800, 600), IsolatedScript: reporter})
	check(t, err)
	t.Cleanup(func() {
		cancel()
		f.view.Close()
		f.session.Close()
	})
	f.view.Load(url)
	f.await(t, "loaded")
	return f
}

func (f *fixture) click(repeat bool) {
	f.view.Pointer(engine.PointerEvent{Action: engine.Down, Button: engine.Left, X: 20, Y: 20, Repeat: repeat})
	f.view.Pointer(engine.PointerEvent{Action: engine.Up, Button: engine.Left, X: 20, Y: 20})
}

func (f *fixture) wantCall(t *testing.T, body, want string) {
	t.Helper()
	if got, err := f.view.Call(f.ctx, body, "!"); err != nil || got != want {
		t.Fatalf("%s: got %q, %v; want %q", body, got, err, want)
	}
}

// await waits for these events, in any order and among any others.
func (f *fixture) await(t *testing.T, events ...string) (others []string) {
	t.Helper()
	for limit := time.After(patience); len(events) > 0; {
		select {
		case got := <-f.events:
			if i := slices.Index(events, got); i >= 0 {
				events = slices.Delete(events, i, i+1)
			} else {
				others = append(others, got)
			}
		case <-limit:
			t.Fatalf("%q never came, only %q", events, others)
		}
	}
	return others
}

// wantInput waits for these input events, in this order and with no other input between them.
func (f *fixture) wantInput(t *testing.T, events ...string) {
	t.Helper()
	for _, want := range events {
		if others := f.await(t, want); inputEvent.MatchString(strings.Join(others, "\n")) {
			t.Fatalf("got %q before %q", others, want)
		}
	}
}

var inputEvent = regexp.MustCompile(`(?m)^(click|input|keydown) `)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) Navigating(url string, in engine.FrameKind, decide func(bool)) {
	refused := strings.HasSuffix(strings.TrimSuffix(url, "?frame"), "/refused")
	decide(!refused)
	if refused && (in == engine.UnknownFrame || (in == engine.Subframe) == strings.HasSuffix(url, "?frame")) {
		f.events <- "refused /refused"
	}
}

func (f *fixture) Loaded(load engine.Load) {
	switch {
	case load.Phase == engine.LoadCommitted:
		f.events <- "committed"
	case load.Phase == engine.LoadFinished:
		f.events <- "loaded"
	case load.Error != "":
		f.events <- "load failed"
	}
}

func (f *fixture) Message(text string, reply func(string)) {
	f.events <- text
	reply("reply to " + text)
}

func (f *fixture) Popup(url string) (engine.Observer, func(engine.View)) {
	if strings.HasSuffix(url, "/refused") {
		f.events <- "popup refused"
		return nil, nil
	}
	popup := newFixture(f.ctx)
	return popup, func(view engine.View) {
		popup.view = view
		f.popups <- popup
		f.events <- "popup opened"
	}
}

func (f *fixture) Downloaded(d engine.Download) {
	f.events <- fmt.Sprint("download ", d.Done, " ", d.Path, d.Error)
}

func (*fixture) Dialog(d engine.Dialog, answer func(bool, string)) {
	answer(true, "answer to "+d.Message)
}
func (f *fixture) ChooseFiles() ([]string, bool) { return []string{<-f.uploads}, true }
func (f *fixture) CloseRequested()               { f.events <- "close requested" }
func (f *fixture) Crashed(string)                { f.events <- "crashed" }
