package inpage

// Settled is what came of waiting.
type Settled struct {
	Changed bool `json:"changed"`
	// Watched lists the requests that the page follows, so that Go does not wait for them too.
	Watched    []string `json:"watched,omitempty"`
	WaitingFor []string `json:"waitingFor"`
}

// Begin starts a step. Timers and requests that are running already are not waited for.
func (s Script) Begin() error { return s.do("begin") }

// Settle waits for that many frames, then for the timers and requests that the step started.
func (s Script) Settle(limitMs int64, frames int) (Settled, error) {
	return ask[Settled](s, "settle", limitMs, frames)
}

// Watched returns Settled.Watched without waiting.
func (s Script) Watched() ([]string, error) { return ask[[]string](s, "watched") }

// NextChange waits for the DOM to change.
func (s Script) NextChange(limitMs int64) error { return s.do("nextChange", limitMs) }

// NextFrame waits for an animation frame.
func (s Script) NextFrame() error { return s.do("nextFrame") }

// AwaitStill waits for fonts, pictures in view and animations.
func (s Script) AwaitStill(limitMs int64) error { return s.do("awaitStill", limitMs) }
