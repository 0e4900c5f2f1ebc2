package browserpane

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path"
	"strings"
	"sync"
	"time"

	"porthole/browserpane/inpage"
	"porthole/browserpane/source"
)

// Pointing is the pane's driver during a round of picking.
const Pointing = "the person, who is pointing at an element"

// ErrNotPicked ends a round of picking in which the person chose nothing.
var ErrNotPicked = errors.New("nothing was picked")

// A Picker lets the person point at elements of a pane's page, local or not, without the page reacting.
type Picker struct {
	pane *Pane
	// rounds is held for the length of a round.
	rounds sync.Mutex
	// round is guarded by the pane's mutex.
	round *pickRound
}

type pickRound struct {
	tab    *tab
	events chan pageEvent
	stop   context.CancelFunc
	// hovered is the frame that has the outline.
	hovered string
}

type pickKey struct {
	Key   string
	Shift bool
}

// NewPicker returns a pane's picker. A pane needs only one.
func NewPicker(p *Pane) *Picker {
	k := &Picker{pane: p}
	for _, name := range []string{"ready", "pick.hover", "pick.key", "pick.chosen", "pick.area", "pick.stop"} {
		p.listen(name, k.hearLocked)
	}
	return k
}

func (k *Picker) hearLocked(t *tab, event pageEvent) {
	if r := k.round; r != nil && r.tab == t {
		select {
		case r.events <- event:
		default:
		}
	}
}

// PickOptions describe a round of picking.
type PickOptions struct {
	// Single ends the round at the first pick, even with Shift held. That comes at once, without a picture or a source.
	Single bool
	// Active is called with true once the page has stopped reacting, and with false once it reacts again.
	Active func(bool)
	// Picked is called with each pick. An error ends the round.
	Picked func(Pick) error
	// Dragged is called with an area, which ends the round. If it is nil, no area can be dragged out.
	Dragged func(Area) error
}

// Run ends any round under way and runs a new one, until the person has picked without Shift or has stopped it.
// Agents wait meanwhile, since their clicks would be taken for picks.
func (k *Picker) Run(ctx context.Context, options PickOptions) error {
	k.Stop()
	k.rounds.Lock()
	defer k.rounds.Unlock()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	p := k.pane
	r := &pickRound{tab: p.current(), events: make(chan pageEvent, 1024), stop: stop}
	k.setRound(r)
	defer k.setRound(nil)

	defer options.Active(false)
	lease, err := p.Guard().Drive(ctx, Pointing)
	if errors.Is(err, context.Canceled) {
		return ErrNotPicked
	} else if err != nil {
		return err
	}
	defer lease.Release()
	go func() {
		_ = r.tab.until(ctx, func() bool { return p.closed || p.active != r.tab || r.tab.crashed != "" || r.tab.failure != nil })
		stop()
	}()
	defer func() { _ = r.tab.tellAll().PickStop() }()
	if err := r.tab.script(ctx, mainFrame).PickStart(options.Dragged != nil); err != nil {
		return err
	}
	_ = r.tab.tellAll().PickStart(options.Dragged != nil)
	options.Active(true)
	return r.run(ctx, options)
}

func (k *Picker) setRound(r *pickRound) {
	k.pane.mu.Lock()
	defer k.pane.mu.Unlock()
	k.round = r
}

func (r *pickRound) run(ctx context.Context, options PickOptions) error {
	outcome := ErrNotPicked
	resolver := r.tab.pane.browser.Sources()
	for {
		var event pageEvent
		select {
		case event = <-r.events:
		case <-ctx.Done():
			return outcome
		}
		switch event.Name {
		case "ready":
			if event.Frame == mainFrame {
				r.hovered = mainFrame
			}
			_ = r.tab.tell(event.Frame).PickStart(options.Dragged != nil)
		case "pick.hover":
			if event.Frame != r.hovered {
				go func(left inpage.Script) { _ = left.PickLeave() }(r.tab.tell(r.hovered))
				r.hovered = event.Frame
			}
			go r.label(ctx, event, resolver)
		case "pick.key":
			var pressed pickKey
			if json.Unmarshal(event.Data, &pressed) == nil {
				_ = r.tab.tell(r.hovered).PickKey(pressed.Key, pressed.Shift)
			}
		case "pick.chosen":
			more, err := r.take(ctx, event, options)
			if err != nil || !more || options.Single {
				return err
			}
			outcome = nil
		case "pick.area":
			return r.takeArea(ctx, event, options.Dragged)
		case "pick.stop":
			return outcome
		}
	}
}

func (r *pickRound) take(ctx context.Context, event pageEvent, options PickOptions) (more bool, err error) {
	var chosen struct {
		Index int
		More  bool
	}
	if err := json.Unmarshal(event.Data, &chosen); err != nil {
		return false, err
	}
	// What the person has clicked is kept, even if they stop the round right after.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	pick, err := r.tab.readPick(ctx, event.Frame, chosen.Index, options.Single)
	if err != nil {
		return false, err
	}
	return chosen.More, options.Picked(pick)
}

func (r *pickRound) takeArea(ctx context.Context, event pageEvent, dragged func(Area) error) error {
	var box Box
	if err := json.Unmarshal(event.Data, &box); err != nil || dragged == nil {
		return cmp.Or(err, ErrNotPicked)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	area, err := r.tab.readArea(ctx, event.Frame, box)
	if err != nil {
		return err
	}
	return dragged(area)
}

// label puts the component and its source under the outline.
func (r *pickRound) label(ctx context.Context, event pageEvent, resolver *source.Resolver) {
	var hover struct {
		Serial int
		inpage.Origin
	}
	if json.Unmarshal(event.Data, &hover) != nil {
		return
	}
	found := locateSource(ctx, resolver, hover.Origin).Nearest()
	if path.IsAbs(found.File) {
		found.File = path.Join(path.Base(path.Dir(found.File)), path.Base(found.File))
	}
	label := found.Place()
	if found.Component != "" {
		label = strings.TrimSpace("<" + found.Component + "> " + label)
	}
	if label != "" {
		_ = r.tab.tell(event.Frame).PickLabel(hover.Serial, label)
	}
}

// Stop ends the round under way, if there is one.
func (k *Picker) Stop() {
	if r := locked(k.pane, func() *pickRound { return k.round }); r != nil {
		r.stop()
	}
}

// Key passes on an arrow key, Tab, Enter or Escape that was pressed while the page did not have the keyboard.
func (k *Picker) Key(key string, shift bool) {
	event := pageEvent{Name: "pick.key"}
	if key == "Escape" {
		event.Name = "pick.stop"
	}
	event.Data, _ = json.Marshal(pickKey{key, shift})
	k.pane.mu.Lock()
	defer k.pane.mu.Unlock()
	k.hearLocked(k.pane.active, event)
}

// HoldFocus keeps the page from hearing that it loses the keyboard, as it does when the person clicks the button that
// starts a round. Its open menu would close.
func (k *Picker) HoldFocus(hold bool) { _ = k.pane.current().tellAll().PickHoldFocus(hold) }
