package browserpane

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

// A script call overtakes input that was sent before it, so a step knows that its input has arrived only when the
// page says so. An inputReceipt holds what the page last said. The verdicts are in inpage/src/receipt.ts.
type inputReceipt struct {
	token   int
	verdict string
	// began is set once the first event of several has arrived. The page may be gone before the last.
	began bool
}

func (r *inputReceipt) note(data json.RawMessage) {
	var report struct {
		Token   int
		Verdict string
	}
	if json.Unmarshal(data, &report) != nil || report.Token != r.token {
		return
	}
	if r.began = true; report.Verdict != "began" {
		r.verdict = report.Verdict
	}
}

var (
	errUnseen  = errors.New("the input was sent, but the page never saw it")
	errSlipped = errors.New("it was pressed, but moved away before the release, so it may not have been clicked")
)

// deliver sends input to an element, or to its frame if it has no handle, and waits until the page has seen it.
// Input that the page had to stop on its way to something else ends in errAgain.
func (a *action) deliver(e Element, expect inpage.Expectation, send func(engine.View) error) error {
	t, p := a.tab, a.pane
	p.mu.Lock()
	t.receipt = inputReceipt{token: t.receipt.token + 1}
	expect.Token, expect.Handle, expect.Highlight = t.receipt.token, e.handle, p.shown && !expect.Continued
	view, document := t.view, t.documents
	if expect.Kind != inpage.Move {
		t.activeUntil = time.Now().Add(activation)
	}
	p.mu.Unlock()
	if !expect.Continued {
		a.beginInput()
		if err := a.beginAbove(e.path); err != nil {
			return err
		}
	}
	if err := e.script().ExpectInput(expect); err != nil {
		return err
	}
	left := func() bool { return t.documents != document || len(e.path) > 0 && t.frames[e.path.id()] == nil }
	if locked(p, left) {
		return engine.ErrDocumentGone
	}
	if a.ctx.Err() != nil || a.Err() != nil {
		go t.stopExpecting(e.path, expect.Token)
		return errors.Join(a.Err(), a.ctx.Err())
	}
	sentBefore := a.sent
	if err := send(view); err != nil {
		go t.stopExpecting(e.path, expect.Token)
		return err
	}
	a.sent = true
	err := a.watched(a.timeout+hangGrace, func(ctx context.Context) error {
		if len(e.path) > 0 {
			go t.watchFrame(ctx, e.path)
		}
		return t.until(ctx, func() bool { return t.receipt.verdict != "" || left() })
	})
	verdict, crashed := locked(p, func() string { return t.receipt.verdict }), locked(p, func() string { return t.crashed })
	if verdict == "" {
		go t.stopExpecting(e.path, expect.Token)
	}
	a.pressed = verdict == "replaced" || a.pressed && verdict == "missed"
	var dialog *DialogError
	switch {
	case verdict == "missed", verdict == "replaced":
		a.sent = sentBefore
		return errAgain
	case verdict == "slipped":
		return errSlipped
	case verdict == "seen", errors.As(err, &dialog):
		return nil
	case crashed != "" && err == nil:
		return &CrashError{crashed}
	case errors.Is(err, errNoAnswer):
		return errUnseen
	case verdict == "" && err == nil && !locked(p, func() bool { return t.receipt.began }):
		return errUnseen
	}
	return err
}

// beginAbove starts the action in the frames around the one that takes the input.
func (a *action) beginAbove(path framePath) error {
	for depth := range path {
		if err := a.script(path[:depth]).Begin(); err != nil {
			return err
		}
	}
	return nil
}

// stopExpecting keeps a page from swallowing the person's next click in place of ours.
func (t *tab) stopExpecting(path framePath, token int) {
	ctx, cancel := context.WithTimeout(context.Background(), NavigationTimeout)
	defer cancel()
	if t.pane.until(ctx, func() bool { return t.dialog == nil }) == nil {
		_ = t.script(ctx, path.id()).StopExpecting(token)
	}
}
