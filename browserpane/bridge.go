package browserpane

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

// mainFrame is the id by which the top document is called.
const mainFrame = ""

// A frame is a document inside the page whose isolated script has reported.
type frame struct {
	url string
	// origins are its own, then its ancestors'.
	origins []string
	// deliver sends it a command, as the reply to its last message. It is nil until it has asked again.
	deliver func(string)
	queue   []string
	calls   []int
}

// A pageEvent is what the isolated script sends with emit.
type pageEvent struct {
	Name string `json:"name"`
	// Frame is mainFrame for the top document.
	Frame   string          `json:"frame"`
	Origins []string        `json:"origins"`
	Data    json.RawMessage `json:"data"`
}

type command struct {
	ID      int      `json:"id,omitempty"`
	Command string   `json:"command"`
	Args    []any    `json:"args"`
	Origin  *string  `json:"origin,omitempty"`
	NextRef int      `json:"nextRef"`
	Secrets []string `json:"secrets"`
}

type answer struct {
	Value     json.RawMessage `json:"value"`
	NextRef   int             `json:"nextRef"`
	Passwords []string        `json:"passwords"`
	Refusal   string          `json:"refusal"`
	Message   string          `json:"message"`
}

// A goneError means that a command's element or frame has been removed. Another try may find its replacement.
type goneError struct{ reason string }

func (e *goneError) Error() string { return e.reason }

func isGone(err error) bool {
	var gone *goneError
	return errors.As(err, &gone) || errors.Is(err, engine.ErrDocumentGone)
}

// listen calls handle with each event of that name, from any frame of any tab, local or not. It is called with
// p.mu held and on the engine's thread, so it must hand its work to a goroutine. "ready" announces each new document.
func (p *Pane) listen(name string, handle func(*tab, pageEvent)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.listeners[name] = append(p.listeners[name], handle)
}

func (o *observer) Message(text string, reply func(string)) {
	var event pageEvent
	held := false
	if json.Unmarshal([]byte(text), &event) == nil {
		o.update(func(t *tab, _ *Pane) { held = t.receiveLocked(event, reply) })
	}
	if !held {
		reply("")
	}
}

// receiveLocked reports whether it has kept the reply for later.
func (t *tab) receiveLocked(event pageEvent, reply func(string)) bool {
	p := t.pane
	switch event.Name {
	case "ready":
		if event.Frame != mainFrame {
			t.frameReadyLocked(event, reply)
			return true
		}
		if p.offline {
			go func() { _ = t.within(time.Second, mainFrame).Offline(true) }()
		}
	case "parsed":
		if event.Frame == mainFrame {
			t.parsed = time.Now()
			p.wakeLocked()
		}
		if p.guarded && p.browser.hosts.allLocal(event.Origins) {
			reply("driven")
			return true
		}
	case "alert", "overlay", "scriptFailed", "devReload", "sightings":
		if p.browser.hosts.allLocal(event.Origins) {
			t.noteLocked(event)
		}
	case "gone":
		t.forgetFrameLocked(event.Frame)
	case "answer":
		var data struct {
			ID     int
			Answer string
		}
		if json.Unmarshal(event.Data, &data) == nil && t.calls[data.ID] != nil {
			t.calls[data.ID] <- data.Answer
			delete(t.calls, data.ID)
		}
	case "receipt":
		t.receipt.note(event.Data)
		p.wakeLocked()
	case "console":
		t.addConsoleLocked(event.Data, p.browser.hosts.allLocal(event.Origins))
	case "copied":
		p.noteCopyLocked(event)
	case "secrets":
		// Those of other sites are not kept.
		if p.browser.hosts.allLocal(event.Origins) {
			learnFromPage(&p.browser.secrets, event.Data)
		}
	}
	t.announceLocked(event)
	return false
}

func (t *tab) announceLocked(event pageEvent) {
	for _, handle := range t.pane.listeners[event.Name] {
		handle(t, event)
	}
}

func (t *tab) frameReadyLocked(event pageEvent, reply func(string)) {
	f := t.frames[event.Frame]
	if f == nil {
		f = &frame{origins: event.Origins}
		t.frames[event.Frame] = f
		defer t.announceLocked(event)
	}
	_ = json.Unmarshal(event.Data, &f.url)
	f.deliver = reply
	f.pumpLocked()
	t.pane.wakeLocked()
}

func (f *frame) pumpLocked() {
	if f.deliver != nil && len(f.queue) > 0 {
		f.deliver(f.queue[0])
		f.deliver, f.queue = nil, f.queue[1:]
	}
}

func (t *tab) forgetFrameLocked(id string) {
	f := t.frames[id]
	if f == nil {
		return
	}
	if f.deliver != nil {
		f.deliver("")
	}
	for _, call := range f.calls {
		if waiting := t.calls[call]; waiting != nil {
			close(waiting)
			delete(t.calls, call)
		}
	}
	delete(t.frames, id)
	t.pane.wakeLocked()
}

// frameIDsLocked lists the main frame and every other that has reported.
func (t *tab) frameIDsLocked() []string {
	ids := []string{mainFrame}
	for id := range t.frames {
		ids = append(ids, id)
	}
	return ids
}

// script reaches a frame, local or not. A command ends with a *DialogError if the page opens a dialog.
// Tools use action.script instead.
func (t *tab) script(ctx context.Context, frameID string) inpage.Script {
	return func(name string, args []any, result any) error {
		return t.send(ctx, frameID, command{Command: name, Args: args}, result)
	}
}

// within is script with a time limit for each command.
func (t *tab) within(limit time.Duration, frameID string) inpage.Script {
	return func(name string, args []any, result any) error {
		ctx, cancel := context.WithTimeout(context.Background(), limit)
		defer cancel()
		return t.script(ctx, frameID)(name, args, result)
	}
}

// tell is for commands whose failure means only that the frame has gone or hangs.
func (t *tab) tell(frameID string) inpage.Script { return t.within(DefaultTimeout, frameID) }

// tellAll reaches every frame. It waits for the main frame alone, since a frame that was removed never answers.
func (t *tab) tellAll() inpage.Script {
	return func(name string, args []any, _ any) error {
		text, err := json.Marshal(command{Command: name, Args: args})
		t.pane.mu.Lock()
		for _, f := range t.frames {
			if err == nil && len(f.queue) < 64 {
				f.queue = append(f.queue, string(text))
				f.pumpLocked()
			}
		}
		t.pane.mu.Unlock()
		return t.tell(mainFrame)(name, args, nil)
	}
}

func (t *tab) send(ctx context.Context, frameID string, c command, result any) error {
	ctx, cancel := t.interruptible(ctx)
	defer cancel()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	p := t.pane
	p.mu.Lock()
	view, f := t.view, t.frames[frameID]
	local := f == nil && t.isLocalLocked() || f != nil && p.browser.hosts.allLocal(f.origins)
	t.lastCall++
	c.ID, c.NextRef, c.Secrets = t.lastCall, p.nextRef, []string{}
	p.mu.Unlock()
	if local {
		c.Secrets = p.browser.secrets.Passwords()
	}
	text, err := json.Marshal(c)
	if err != nil {
		return err
	}

	var reply string
	switch {
	case view == nil:
		return engine.ErrClosed
	case frameID == mainFrame:
		reply, err = view.Call(ctx, `return globalThis.porthole?.(arg) ?? ""`, string(text))
	default:
		reply, err = t.relay(ctx, frameID, c.ID, string(text))
	}
	if err != nil {
		return err
	}
	return t.decode(c.Command, reply, local, result)
}

func (t *tab) decode(name, reply string, local bool, result any) error {
	var a answer
	if json.Unmarshal([]byte(reply), &a) != nil || a.Refusal == "moved" {
		return engine.ErrDocumentGone
	}
	p := t.pane
	p.mu.Lock()
	p.nextRef = max(p.nextRef, a.NextRef)
	p.mu.Unlock()
	for _, password := range a.Passwords {
		if local {
			p.browser.secrets.AddPassword(password)
		}
	}
	switch {
	case a.Refusal == "gone":
		return &goneError{a.Message}
	case a.Refusal == "invalid":
		return &RefusedError{Reason: a.Message}
	case a.Refusal != "":
		return fmt.Errorf("Porthole's script failed in %s: %s", name, a.Message)
	case result == nil || a.Value == nil:
		return nil
	}
	return json.Unmarshal(a.Value, result)
}

// relay sends a command as the reply to a frame's last message, since the engine can call only the main frame.
func (t *tab) relay(ctx context.Context, frameID string, id int, text string) (string, error) {
	p := t.pane
	answered := make(chan string, 1)
	p.mu.Lock()
	f := t.frames[frameID]
	if f == nil {
		p.mu.Unlock()
		return "", engine.ErrDocumentGone
	}
	t.calls[id] = answered
	f.calls, f.queue = append(f.calls[max(0, len(f.calls)-64):], id), append(f.queue, text)
	f.pumpLocked()
	p.mu.Unlock()
	select {
	case reply := <-answered:
		return reply, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// ping returns once the page has handled everything that was sent to it before.
func (t *tab) ping(ctx context.Context) error {
	ctx, cancel := t.interruptible(ctx)
	defer cancel()
	view := locked(t.pane, func() engine.View { return t.view })
	if view == nil {
		return engine.ErrClosed
	}
	_, err := view.Call(ctx, `return ""`, "")
	if errors.Is(err, engine.ErrDocumentGone) {
		return nil
	}
	return err
}
