package engine

// An Observer hears what happens in a view, in order, on the engine's own thread.
// Its methods must return quickly, and must not wait for the engine. Reply functions may be called later, once.
type Observer interface {
	// Navigating holds each navigation and redirect, in the main frame and in frames, until it is decided.
	Navigating(url string, in FrameKind, decide func(allow bool))
	// Loaded reports the progress of a main-frame navigation.
	Loaded(Load)
	StatusChanged(Status)
	ResourceChanged(Resource)
	// Message carries a string from the isolated script.
	Message(text string, reply func(string))
	// Dialog blocks the page until it is answered.
	Dialog(d Dialog, answer func(accept bool, text string))
	// ChooseFiles returns the files for a file input, or false to show the native chooser.
	ChooseFiles() (paths []string, handled bool)
	// Popup is asked before a page opens another. It returns the new view's observer and a function that
	// receives the view, or nil to refuse. The view inherits its opener's options.
	Popup(url string) (Observer, func(View))
	Downloaded(Download)
	// CloseRequested reports window.close().
	CloseRequested()
	Crashed(reason string)
}

// A PersonObserver is an Observer that also hears the person's own input to an [Embedded] view.
type PersonObserver interface {
	// Shortcut reports a function key, or a key pressed with Control or Alt. True keeps it from the page.
	Shortcut(Shortcut) bool
	// PersonInput reports each button and key that is pressed, before the page sees it, except modifiers and the window's shortcuts.
	PersonInput()
	// Attended reports whether the page is the person's at the moment, so that they may be asked for a password.
	Attended() bool
}

// A Shortcut is reported before the page hears it, and again, as Unhandled, if the page has made no use of it.
type Shortcut struct {
	KeyEvent
	Unhandled bool
}

// A ResponseObserver is an Observer that can have a document downloaded, although the engine could show it.
type ResponseObserver interface {
	// WantsDownload is asked when the main frame's request has been answered without an error.
	WantsDownload(mime string) bool
}

// FrameKind says which frame a navigation is for.
type FrameKind int

// The kinds of frame. An engine that cannot tell reports UnknownFrame.
const (
	UnknownFrame FrameKind = iota
	MainFrame
	Subframe
)

// LoadPhase is a stage of a navigation. Each one that starts ends with LoadFinished, also after LoadFailed.
type LoadPhase int

// The phases, in order.
const (
	LoadStarted LoadPhase = iota
	LoadRedirected
	LoadCommitted
	LoadFailed
	LoadFinished
)

// Load is one phase of a navigation.
type Load struct {
	Phase LoadPhase
	// URL may still be the old page's at LoadStarted. The next Status has the new one.
	URL string
	// Error says why it failed. It is empty if it was cancelled, replaced or became a download.
	Error string
}

// Status is what a browser's toolbar shows.
type Status struct {
	URL, Title              string
	CanGoBack, CanGoForward bool
}

// ResourcePhase is a stage of a request.
type ResourcePhase int

// The phases, in order. A request ends with one of the last three.
const (
	ResourceStarted ResourcePhase = iota
	ResourceAnswered
	ResourceFinished
	ResourceFailed
	ResourceCancelled
)

// Resource is one phase of a request that the page made.
type Resource struct {
	ID          uint64
	Phase       ResourcePhase
	Method, URL string
	Status      int
	MIME        string
	Error       string
	// Withheld is set on a failure if the server answered, but CORS keeps the answer from the page.
	Withheld bool
}

// Dialog is a question from the page.
type Dialog struct {
	// Kind is "alert", "confirm", "prompt" or "beforeunload".
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Default string `json:"default,omitempty"`
}

// Download is reported when it starts, and again with Done.
type Download struct {
	URL, Path string
	Done      bool
	Error     string
}
