package inpage

// A Wait says what Settle waits for.
type Wait struct {
	LimitMs int64 `json:"limitMs"`
	// Frames is the number of animation frames to let pass first.
	Frames int `json:"frames"`
	// Quiet also waits for debounces, retries, messages and animations, and for those of earlier steps.
	Quiet bool `json:"quiet"`
	// Background names requests that are never waited for.
	Background []string `json:"background"`
}

// Settled is the result of waiting.
type Settled struct {
	Changed bool `json:"changed"`
	// Waited is set if a Quiet wait found anything to wait for.
	Waited bool `json:"waited"`
	// Watched lists the requests that the page follows, so that Go does not wait for them too.
	Watched []string  `json:"watched,omitempty"`
	Pending []Pending `json:"pending"`
	// Invalid names the fields for which the browser would not send a form.
	Invalid string `json:"invalid,omitempty"`
}

// Pending is work that was still going on when a wait ended.
type Pending struct {
	// Label is such as "GET /orders" or "rendering".
	Label string `json:"label"`
	// Address is set for what can be named as background: "GET http://localhost/orders", or a socket's or worker's.
	Address string `json:"address,omitempty"`
	// Write is set for a request other than a GET that an input has led to.
	Write bool `json:"write,omitempty"`
}

// A Sighting is an element as it was shown.
type Sighting struct {
	Text        string   `json:"text"`
	Role        string   `json:"role"`
	Name        string   `json:"name"`
	Labels      []string `json:"labels"`
	Placeholder string   `json:"placeholder"`
	TestID      string   `json:"testid"`
	Inline      bool     `json:"inline"`
}

// Past says what became of a target that has no match now.
type Past struct {
	// Shown is set if it has been on the page since the last input.
	Shown bool `json:"shown"`
	// TimedOut is set if a timer removed it, and Missed if it is also a toast that came and went while a step waited.
	TimedOut bool `json:"timedOut"`
	Missed   bool `json:"missed"`
	// Unsure is set if something like it was removed before it could be looked at.
	Unsure bool `json:"unsure"`
}

// Begin starts a step. Timers and requests that are running already are not waited for.
func (s Script) Begin() error { return s.do("begin") }

// Settle waits for the timers and requests that the step started.
func (s Script) Settle(wait Wait) (Settled, error) { return ask[Settled](s, "settle", wait) }

// Past looks for a target among what has gone. earlier is what the documents before this one showed.
func (s Script) Past(target Target, earlier []Sighting, sinceInputMs int64) (Past, error) {
	return ask[Past](s, "past", target, earlier, sinceInputMs)
}

// Watched returns Settled.Watched without waiting.
func (s Script) Watched() ([]string, error) { return ask[[]string](s, "watched") }

// NextChange waits for the DOM to change.
func (s Script) NextChange(limitMs int64) error { return s.do("nextChange", limitMs) }

// AwaitWidth waits for the viewport to be resized, unless it has that width already.
func (s Script) AwaitWidth(width int, limitMs int64) error { return s.do("awaitWidth", width, limitMs) }

// AwaitRendering waits until the page has stopped queueing tasks for itself.
func (s Script) AwaitRendering(limitMs int64) error { return s.do("awaitRendering", limitMs) }

// NextFrame waits for an animation frame.
func (s Script) NextFrame() error { return s.do("nextFrame") }

// AwaitStill waits for fonts, pictures in view and animations.
func (s Script) AwaitStill(limitMs int64) error { return s.do("awaitStill", limitMs) }
