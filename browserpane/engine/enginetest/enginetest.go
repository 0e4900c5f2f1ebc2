// Package enginetest is the suite that every back end must pass.
package enginetest

import (
	"context"
	"errors"
	"image"
	"image/color"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"porthole/browserpane/engine"
)

const page = `<!doctype html><title>Suite</title><body style="margin:0;background:#f00">
<button style="width:100px;height:40px">Go</button><input><div style="height:2000px"></div>
<script>window.secret = 1</script>`

// Run tests a back end.
func Run(t *testing.T, e engine.Engine) {
	server := httptest.NewServer(new(site))
	defer server.Close()
	address := server.URL + showing(page)
	f := open(t, e, engine.SessionOptions{}, address)

	t.Run("the script world is isolated", func(t *testing.T) {
		f.wantCall(t, `return typeof window.secret + arg`, "undefined!")
	})
	t.Run("two quick clicks are trusted single clicks", func(t *testing.T) {
		for _, repeat := range []bool{false, false, true} {
			f.click(repeat)
		}
		f.wantInput(t, "click true 1", "click true 1", "click true 2")
	})
	t.Run("keys and text are trusted, also after a key that nothing handled", func(t *testing.T) {
		f.view.AssumeFocus()
		f.wantCall(t, `document.querySelector("input").focus(); return "ok"`, "ok")
		for _, key := range []string{"F2", "F4", "A"} {
			check(t, f.view.Key(engine.KeyEvent{Key: key}))
			f.wantInput(t, "keydown true "+key)
		}
		f.wantInput(t, "input true A")
		f.view.InsertText("茶🍵")
		f.wantInput(t, "input true 茶🍵")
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
		open(t, e, engine.SessionOptions{}, address).wantCall(t, `return document.cookie`, "")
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
		f.await(t, "loaded")
	})
	t.Run("a hung page can be ended and loaded again", func(t *testing.T) {
		go func() {
			_, _ = f.view.Call(f.ctx, `report("looping"); for (;;);`, "")
		}()
		f.await(t, "looping")
		f.view.Terminate()
		f.await(t, "crashed")
		f.view.Load(address)
		f.await(t, "loaded")
		f.wantCall(t, `return document.title`, "Suite")
	})
	testBrowsing(t, e)
}
