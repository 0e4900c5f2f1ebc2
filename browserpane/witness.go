package browserpane

import (
	"context"
	"encoding/json"
	"errors"

	"porthole/browserpane/engine"
)

// A script call overtakes input that was sent before it, so a step knows that its input has arrived only when the
// page says so. A witness holds what the page last said. The verdicts are in inpage/src/witness.ts.
type witness struct {
	token   int
	verdict string
	// began is set once the first event of several has arrived. The page may be gone before the last.
	began bool
}

func (w *witness) note(data json.RawMessage) {
	var report struct {
		Token   int
		Verdict string
	}
	if json.Unmarshal(data, &report) != nil || report.Token != w.token {
		return
	}
	if w.began = true; report.Verdict != "began" {
		w.verdict = report.Verdict
	}
}

// An expectation tells the page what input is about to come.
type expectation struct {
	Token     int    `json:"token"`
	Kind      string `json:"kind"`
	Handle    int64  `json:"handle"`
	Clicks    int    `json:"clicks"`
	Continued bool   `json:"continued"`
	Highlight bool   `json:"highlight"`
}

var (
	errUnseen  = errors.New("the input was sent, but the page never saw it")
	errSlipped = errors.New("it was pressed, but moved away before the release, so it may not have been clicked")
)

// deliver sends input to an element, or to its frame if it has no handle, and waits until the page has seen it.
// Input that the page had to stop on its way to something else ends in errAgain.
func (a *action) deliver(e Element, expect expectation, send func(engine.View) error) error {
	t, p := a.tab, a.pane
	p.mu.Lock()
	t.witness = witness{token: t.witness.token + 1}
	expect.Token, expect.Handle, expect.Highlight = t.witness.token, e.handle, p.shown && !expect.Continued
	view, document := t.view, t.documents
	p.mu.Unlock()
	if !expect.Continued {
		a.takeCharge()
		if err := a.beginAbove(e.path); err != nil {
			return err
		}
	}
	if err := e.call("expectInput", expect, nil); err != nil {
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
		return t.until(ctx, func() bool { return t.witness.verdict != "" || left() })
	})
	verdict, crashed := locked(p, func() string { return t.witness.verdict }), locked(p, func() string { return t.crashed })
	if verdict == "" {
		go t.stopExpecting(e.path, expect.Token)
	}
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
	case verdict == "" && err == nil && !locked(p, func() bool { return t.witness.began }):
		return errUnseen
	}
	return err
}

// beginAbove starts the action in the frames around the one that takes the input.
func (a *action) beginAbove(path framePath) error {
	for depth := range path {
		if err := a.call(path[:depth], "begin", nil, nil); err != nil {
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
		_ = t.call(ctx, path.id(), "stopExpecting", token, nil)
	}
}
