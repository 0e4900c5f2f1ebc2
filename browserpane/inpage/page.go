package inpage

// Evaluated is the value of a script, or what it threw.
type Evaluated struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed"`
}

// Storage is an origin's localStorage and sessionStorage.
type Storage struct {
	Local   map[string]string `json:"local,omitempty"`
	Session map[string]string `json:"session,omitempty"`
}

// Evaluate runs a script in the page's own world.
func (s Script) Evaluate(source string) (Evaluated, error) {
	return ask[Evaluated](s, "evaluate", source)
}

// Offline sets navigator.onLine.
func (s Script) Offline(offline bool) error { return s.do("offline", offline) }

// WhoNavigates returns "frame" or "page" if it can tell which is going to an address, and else "".
func (s Script) WhoNavigates(url string) (string, error) { return ask[string](s, "whoNavigates", url) }

// ReadStorage returns the origin's storage.
func (s Script) ReadStorage() (Storage, error) { return ask[Storage](s, "readStorage") }

// ReplaceStorage replaces the origin's storage.
func (s Script) ReplaceStorage(storage Storage) error { return s.do("replaceStorage", storage) }

// AsksToSignIn reports whether this looks like a sign-in page.
func (s Script) AsksToSignIn() (bool, error) { return ask[bool](s, "asksToSignIn") }

// ForgetName clears window.name, which outlives the document.
func (s Script) ForgetName() error { return s.do("forgetName") }

// UnregisterWorkers removes the origin's service workers.
func (s Script) UnregisterWorkers() error { return s.do("unregisterWorkers") }

// LostOnReload says what a reload would lose, or "".
func (s Script) LostOnReload() (string, error) { return ask[string](s, "lostOnReload") }

// ViewState returns the scroll positions and the focus.
func (s Script) ViewState() (ViewState, error) { return ask[ViewState](s, "viewState") }

// RestoreViewState applies what ViewState returned, also in a later document.
func (s Script) RestoreViewState(state ViewState) error { return s.do("restoreViewState", state) }

// A ViewState is what a picture shows and a reload forgets. Elements are named by CSS selectors.
type ViewState struct {
	Scrolls      []Scroll `json:"scrolls,omitempty"`
	Focused      string   `json:"focused,omitempty"`
	FocusVisible bool     `json:"focusVisible"`
}

// A Scroll is the position of an element that is scrolled.
type Scroll struct {
	Selector string  `json:"selector"`
	Left     float64 `json:"left"`
	Top      float64 `json:"top"`
}

// ClearStorage empties the origin's storage, caches and service workers. Its databases go with the next load.
func (s Script) ClearStorage() error { return s.do("clearStorage") }
