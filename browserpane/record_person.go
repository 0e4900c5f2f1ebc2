package browserpane

import (
	"encoding/json"
	"strconv"
	"sync"
	"time"
)

// A page that does not answer within this time is left out when recording starts or stops.
const recorderPatience = 2 * time.Second

// An Observed is something that the person did on a local page. See inpage/src/recorder/observed.ts.
// Its Value may be a password: Subject says so.
type Observed struct {
	// Action is a step's action, or ObservedEffect.
	Action    string       `json:"action"`
	Subject   *Description `json:"subject,omitempty"`
	To        *Description `json:"to,omitempty"`
	URL       string       `json:"url,omitempty"`
	Value     *string      `json:"value,omitempty"`
	Values    []string     `json:"values,omitempty"`
	Keys      string       `json:"keys,omitempty"`
	X         *float64     `json:"x,omitempty"`
	Y         *float64     `json:"y,omitempty"`
	ToPoint   *Point       `json:"toPoint,omitempty"`
	Button    string       `json:"button,omitempty"`
	Clicks    int          `json:"clicks,omitempty"`
	Modifiers []string     `json:"modifiers,omitempty"`
	Accept    *bool        `json:"accept,omitempty"`
	// Message is that of the dialog that was answered.
	Message string `json:"message,omitempty"`
	// Plain is set for a click that nothing is known to listen to.
	Plain bool `json:"plain,omitempty"`
	// Replaces counts the clicks before it that were only part of it.
	Replaces int `json:"replaces,omitempty"`

	// Page is the tab's address, and Seq the history's, when it happened.
	Page string `json:"-"`
	Seq  int    `json:"-"`
}

// ObservedEffect follows a click after which the page changed.
const ObservedEffect = "effect"

// A Recorder reports the person's own steps while it is on.
type Recorder struct {
	pane *Pane
	hear func(Observed)
	// telling serializes the commands that switch recording on and off. delivering serializes the calls of hear.
	telling, delivering sync.Mutex

	// The pane's mutex guards these.
	on      bool
	waiting []Observed
}

// NewRecorder returns a recorder that is off. It lasts as long as the pane. hear is called in order.
func (p *Pane) NewRecorder(hear func(Observed)) *Recorder {
	r := &Recorder{pane: p, hear: hear}
	p.listen("recorded", r.noteLocked)
	p.listen("ready", func(t *tab, event pageEvent) {
		if r.on && p.browser.hosts.allLocal(event.Origins) {
			go func() {
				r.telling.Lock()
				defer r.telling.Unlock()
				r.tell(t, event.Frame, locked(p, func() bool { return r.on }))
			}()
		}
	})
	return r
}

// stepByPerson is byPerson for an action that is recorded as a step.
func (p *Pane) stepByPerson(did Observed, do func(*tab) error) error {
	return p.byPerson(func(t *tab) error {
		err := do(t)
		if err == nil {
			t.notePersonLocked(did)
		}
		return err
	})
}

func tabStep(value string) Observed { return Observed{Action: "tab", Value: &value} }

func (t *tab) noteClosingLocked(number int) {
	if t != t.pane.active {
		t.notePersonLocked(tabStep(strconv.Itoa(number)))
	}
	t.notePersonLocked(tabStep("close"))
}

func (t *tab) noteAnswerLocked(accept bool, text string) {
	if t.dialog == nil || t.dialog.unrecorded {
		return
	}
	did := Observed{Action: "dialog", Accept: &accept, Message: t.dialog.Message}
	if accept && t.dialog.Kind == "prompt" {
		did.Value = &text
	}
	t.notePersonLocked(did)
}

// notePersonLocked tells the recorders of something done with the pane's own controls.
func (t *tab) notePersonLocked(did Observed) {
	if did.URL == "" && !isBlank(t.url) && !t.isLocalLocked() || did.URL != "" && t.pane.browser.hosts.check(did.URL, false) != nil {
		return
	}
	data, _ := json.Marshal(did) // it holds only strings and flags
	t.announceLocked(pageEvent{Name: "recorded", Data: data})
}

func (r *Recorder) noteLocked(t *tab, event pageEvent) {
	p := r.pane
	var did Observed
	if !r.on || event.Origins != nil && !p.browser.hosts.allLocal(event.Origins) || json.Unmarshal(event.Data, &did) != nil {
		return
	}
	did.Page, did.Seq = t.url, p.history.Seq()
	r.waiting = append(r.waiting, did)
	go r.deliver()
}

func (r *Recorder) deliver() {
	r.delivering.Lock()
	defer r.delivering.Unlock()
	for _, did := range locked(r.pane, func() (taken []Observed) { taken, r.waiting = r.waiting, nil; return }) {
		r.hear(did)
	}
}

// Set switches the recorder on or off. Once it is off, all that it saw has been heard.
func (r *Recorder) Set(on bool) {
	p := r.pane
	r.telling.Lock()
	defer r.telling.Unlock()
	p.mu.Lock()
	starting := on && !r.on
	r.on = r.on || on
	frames := map[*tab][]string{}
	for _, t := range p.tabs {
		if starting && t.dialog != nil {
			t.dialog.unrecorded = !t.loading && !p.guarded
		}
		if t.view != nil && t.isLocalLocked() {
			frames[t] = t.frameIDsLocked()
		}
	}
	p.mu.Unlock()
	var told sync.WaitGroup
	for t, ids := range frames {
		for _, id := range ids {
			told.Go(func() { r.tell(t, id, on) })
		}
	}
	told.Wait() // a page reports its last edit before it answers
	p.mu.Lock()
	r.on = on
	p.mu.Unlock()
	r.deliver()
}

func (r *Recorder) tell(t *tab, frame string, on bool) {
	_ = t.within(recorderPatience, frame).Record(on) // if the document has gone, the next one is told
}
