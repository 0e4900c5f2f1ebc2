// Package enginetest is the suite that every back end must pass.
package enginetest

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"porthole/browserpane/engine"
)

const patience = 60 * time.Second

const page = `<!doctype html><title>Suite</title><body style="margin:0;background:#f00">
<button style="width:100px;height:40px">Go</button><input><div style="height:2000px"></div>
<script>window.secret = 1</script>`

// The isolated script reports trusted input, so that tests can wait for it.
const reporter = `globalThis.report = sendToHost; for (const type of ["click", "input", "keydown"]) addEventListener(type, (e) =>
	sendToHost([type, e.isTrusted, e.key ?? e.data ?? e.detail].join(" ")), true)`

// Run tests a back end.
func Run(t *testing.T, e engine.Engine) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, page)
	}))
	defer server.Close()
	f := open(t, e, server.URL)

	t.Run("the script world is isolated", func(t *testing.T) {
		f.wantCall(t, `return typeof window.secret + arg`, "undefined!")
	})
	t.Run("two quick clicks are trusted single clicks", func(t *testing.T) {
		for _, repeat := range []bool{false, false, true} {
			f.view.Pointer(engine.PointerEvent{Action: engine.Down, Button: engine.Left, X: 20, Y: 20, Repeat: repeat})
			f.view.Pointer(engine.PointerEvent{Action: engine.Up, Button: engine.Left, X: 20, Y: 20})
		}
		f.wantEvents(t, "click true 1", "click true 1", "click true 2")
	})
	t.Run("keys and text are trusted, also after a key that nothing handled", func(t *testing.T) {
		f.view.AssumeFocus()
		f.wantCall(t, `document.querySelector("input").focus(); return "ok"`, "ok")
		for _, key := range []string{"F2", "F4", "A"} {
			check(t, f.view.Key(engine.KeyEvent{Key: key}))
			f.wantEvents(t, "keydown true "+key)
		}
		f.wantEvents(t, "input true A")
		f.view.InsertText("茶🍵")
		f.wantEvents(t, "input true 茶🍵")
		f.wantCall(t, `return String(document.hasFocus())`, "true")
	})
	t.Run("a view that is not shown animates and is pictured as it is now", func(t *testing.T) {
		f.wantCall(t, `document.body.style.background = "#00f"; await new Promise(requestAnimationFrame); return "ok"`, "ok")
		picture, err := f.view.Picture(f.ctx, false)
		check(t, err)
		if got := picture.RGBAAt(400, 300); got != (color.RGBA{B: 255, A: 255}) || picture.Rect.Size() != image.Pt(800, 600) {
			t.Errorf("got %v in a picture of %v", got, picture.Rect)
		}
		whole, err := f.view.Picture(f.ctx, true)
		check(t, err)
		if whole.Rect.Dy() < 2000 {
			t.Errorf("the whole document is only %v", whole.Rect)
		}
	})
	t.Run("it prints to PDF", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "a page.pdf")
		check(t, f.view.PrintPDF(f.ctx, path))
		if data, err := os.ReadFile(path); !strings.HasPrefix(string(data), "%PDF") {
			t.Errorf("no PDF: %v", err)
		}
	})
	t.Run("it resizes", func(t *testing.T) {
		f.view.FixSize(image.Pt(390, 844))
		f.wantCall(t, `while (innerWidth != 390) await new Promise(requestAnimationFrame); return String(innerHeight)`, "844")
	})
	t.Run("a dialog blocks until it is answered", func(t *testing.T) {
		f.wantCall(t, `return prompt("Name?")`, "answer to Name?")
	})
	t.Run("sessions keep their cookies apart", func(t *testing.T) {
		check(t, f.session.SetCookie(f.ctx, engine.Cookie{Name: "a", Value: "b", Domain: "127.0.0.1"}))
		f.wantCall(t, `return document.cookie`, "a=b")
		open(t, e, server.URL).wantCall(t, `return document.cookie`, "")
		check(t, f.session.Clear(f.ctx))
		if cookies, err := f.session.Cookies(f.ctx); err != nil || len(cookies) > 0 {
			t.Errorf("after Clear: %v, %v", cookies, err)
		}
	})
	t.Run("a session can close with its calls under way", func(t *testing.T) {
		abandoned, abandon := context.WithCancel(f.ctx)
		abandon()
		cookie := engine.Cookie{Name: "a", Value: "b", Domain: "127.0.0.1"}
		for _, call := range slices.Repeat([]func(engine.Session){
			func(s engine.Session) { _, _ = s.Cookies(abandoned) },
			func(s engine.Session) { _ = s.SetCookie(abandoned, cookie) },
			func(s engine.Session) { _ = s.Clear(abandoned) },
		}, 3) {
			session, err := e.NewSession(engine.SessionOptions{})
			check(t, err)
			check(t, session.SetCookie(f.ctx, cookie))
			call(session)
			session.Close()
		}
		f.wantCall(t, `return "alive"`, "alive")
	})
	t.Run("a call ends with its document", func(t *testing.T) {
		_, err := f.view.Call(f.ctx, `location.reload(); await new Promise((r) => (globalThis.keep = r))`, "")
		if !errors.Is(err, engine.ErrDocumentGone) {
			t.Errorf("got %v", err)
		}
		f.wantEvents(t, "loaded")
	})
	t.Run("a hung page can be ended and loaded again", func(t *testing.T) {
		go func() {
			_, _ = f.view.Call(f.ctx, `report("looping"); for (;;);`, "")
		}()
		f.wantEvents(t, "looping")
		f.view.Terminate()
		f.wantEvents(t, "crashed")
		f.view.Load(server.URL)
		f.wantEvents(t, "loaded")
		f.wantCall(t, `return document.title`, "Suite")
	})
}

type fixture struct {
	ctx     context.Context
	session engine.Session
	view    engine.View
	events  chan string
}

func open(t *testing.T, e engine.Engine, url string) *fixture {
	ctx, cancel := context.WithTimeout(context.Background(), 5*patience)
	f := &fixture{ctx: ctx, events: make(chan string, 100)}
	var err error
	f.session, err = e.NewSession(engine.SessionOptions{})
	check(t, err)
	f.view, err = f.session.NewView(engine.ViewOptions{Observer: recorder{events: f.events}, Size: image.Pt(800, 600), IsolatedScript: reporter})
	check(t, err)
	t.Cleanup(func() {
		cancel()
		f.view.Close()
		f.session.Close()
	})
	f.view.Load(url)
	f.wantEvents(t, "loaded")
	return f
}

func (f *fixture) wantCall(t *testing.T, body, want string) {
	t.Helper()
	if got, err := f.view.Call(f.ctx, body, "!"); err != nil || got != want {
		t.Fatalf("%s: got %q, %v; want %q", body, got, err, want)
	}
}

func (f *fixture) wantEvents(t *testing.T, events ...string) {
	t.Helper()
	for _, want := range events {
		select {
		case got := <-f.events:
			if got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		case <-time.After(patience):
			t.Fatalf("%q never came", want)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// recorder passes on what the suite waits for.
type recorder struct {
	Observer
	events chan string
}

func (r recorder) Loaded(load engine.Load) {
	if load.Phase == engine.LoadFinished {
		r.events <- "loaded"
	}
}

func (r recorder) Message(text string, reply func(string)) {
	r.events <- text
	reply("")
}

func (recorder) Dialog(d engine.Dialog, answer func(bool, string)) {
	answer(true, "answer to "+d.Message)
}
func (r recorder) Crashed(string) { r.events <- "crashed" }
