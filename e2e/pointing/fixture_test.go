// Package pointing tests the picker in real WebKit, with trusted input in place of the person's.
package pointing

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"testing"
	"time"

	pt "porthole/app/project/projecttest"
	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/browserpane/engine"
	"porthole/e2e/harness/spy"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

type person struct {
	t       *testing.T
	browser *browserpane.Browser
	pane    *browserpane.Pane
	picker  *browserpane.Picker
	view    engine.View
	picks   chan browserpane.Pick
	ended   chan error
}

func visit(t *testing.T, address string) *person {
	p := &person{t: t}
	browser, err := browserpane.New(spy.On(browsertest.Engine(t), &p.view), browsertest.Options(t))
	pt.Must(t, err)
	t.Cleanup(browser.Close)
	p.browser = browser
	p.pane, err = browser.NewPane(browserpane.PaneOptions{})
	pt.Must(t, err)
	p.picker = browserpane.NewPicker(p.pane)
	p.open(address)
	return p
}

func (p *person) open(address string) {
	pt.Must(p.t, p.pane.Navigate(address))
	p.await(fmt.Sprintf("location.href.replace(/\\/$/, '') === %q && document.readyState === 'complete'", address))
	p.view.AssumeFocus()
}

// read evaluates an expression beside the page's scripts. $ finds an element.
func (p *person) read(expression string) string {
	text, err := p.view.Call(p.t.Context(), "const $ = (s) => document.querySelector(s); return String(await ("+expression+"))", "")
	if err != nil {
		return err.Error()
	}
	return text
}

func (p *person) await(expression string) {
	p.t.Helper()
	pt.Await(p.t, expression, func() bool { return p.read("!!("+expression+")") == "true" })
}

func (p *person) centre(selector string) (at image.Point) {
	p.t.Helper()
	p.await(fmt.Sprintf("$(%q)", selector))
	text := p.read(fmt.Sprintf(`((b) => JSON.stringify({X: b.x + b.width / 2 | 0, Y: b.y + b.height / 2 | 0}))($(%q).getBoundingClientRect())`, selector))
	pt.Must(p.t, json.Unmarshal([]byte(text), &at))
	return at
}

func (p *person) move(to image.Point) {
	p.view.Pointer(engine.PointerEvent{Action: engine.Move, X: float64(to.X), Y: float64(to.Y)})
}

func (p *person) click(at image.Point, held engine.Modifiers) {
	p.move(at)
	for _, action := range []engine.PointerAction{engine.Down, engine.Up} {
		p.view.Pointer(engine.PointerEvent{Action: action, X: float64(at.X), Y: float64(at.Y), Button: engine.Left, Modifiers: held})
	}
}

func (p *person) press(key string) { pt.Must(p.t, p.view.Key(engine.KeyEvent{Key: key})) }

func (p *person) startPicking() {
	p.t.Helper()
	picks, ended, active := make(chan browserpane.Pick, 16), make(chan error, 1), make(chan bool, 2)
	p.picks, p.ended = picks, ended
	go func() {
		ended <- p.picker.Run(context.Background(), browserpane.PickOptions{
			Active: func(now bool) { active <- now },
			Picked: func(pick browserpane.Pick) error { picks <- pick; return nil },
		})
	}()
	if !receive(p.t, active) {
		p.t.Fatal(<-ended)
	}
}

// pickAt runs a whole round.
func (p *person) pickAt(at image.Point) browserpane.Pick {
	p.t.Helper()
	p.startPicking()
	p.click(at, 0)
	pt.Must(p.t, receive(p.t, p.ended))
	return receive(p.t, p.picks)
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatal("nothing came from the picker")
	}
	return value
}
