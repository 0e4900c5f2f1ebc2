// Package engine is what Porthole needs from a web view. A back end implements it and passes package enginetest.
//
// Every method may be called from any goroutine. The methods of a [View] that take no context never block, run in the
// order of their calls, and may be called from an [Observer]. So may NewSession, NewView and Session.Close. The rest
// wait for the engine, which an Observer must not do.
package engine

import (
	"context"
	"errors"
	"image"
	"time"
)

var (
	// ErrClosed is returned by a view that has been closed.
	ErrClosed = errors.New("the page was closed")
	// ErrDocumentGone is returned by a call whose document was replaced, or whose process ended, before it answered.
	ErrDocumentGone = errors.New("the document went away")
)

// An Engine makes sessions.
type Engine interface {
	NewSession(SessionOptions) (Session, error)
	Quirks() Quirks
}

// SessionOptions describe a cookie jar and its storage.
type SessionOptions struct {
	// Dir keeps cookies and storage between runs. If empty, nothing is written to disk.
	Dir string
	// Proxy is the address of an HTTP proxy for all traffic, loopback included. It also speaks SOCKS 5.
	Proxy string
	// DownloadPath chooses the file for a download. It must not block.
	DownloadPath func(suggestedName string) (string, error)
}

// A Session is a set of views that share cookies and storage.
type Session interface {
	NewView(ViewOptions) (View, error)
	Cookies(context.Context) ([]Cookie, error)
	SetCookie(context.Context, Cookie) error
	DeleteCookie(context.Context, Cookie) error
	// Clear removes cookies, storage, caches and service workers.
	Clear(context.Context) error
	// ClearCache makes the next request for any address reach the proxy.
	ClearCache(context.Context) error
	// DropServiceWorkers unregisters service workers and empties their caches.
	DropServiceWorkers(context.Context) error
	// TrustCertificate accepts a PEM certificate of [CertificateKey] for a host. It blocks until that has taken effect.
	// WebKit may then accept others for that host too, so it is only for hosts that the proxy answers for.
	TrustCertificate(host string, pem []byte)
	// Close releases the session. Its views must be closed first.
	Close()
}

// ViewOptions configure a view before its first page.
type ViewOptions struct {
	Observer Observer
	// Size is the viewport, in CSS pixels, until the view is shown or resized.
	Size image.Point
	// UserAgentSuffix is appended to the user agent. A back end may add words after it.
	UserAgentSuffix string
	// IsolatedScript runs in every frame before the page's own scripts, in a world that the page cannot see.
	// It can call sendToHost(string), whose promise resolves with the reply. With true as a second argument, it need not.
	IsolatedScript string
	// PageScript runs after it, in the page's own world.
	PageScript string
}

// A View is one page. It is live (it paints, animates and takes input) whether or not it is shown.
type View interface {
	Load(url string)
	Back()
	Forward()
	Reload()
	Stop()

	// Call runs body as an async function in the main frame's isolated world, with the string `arg` in scope.
	// The function must return a string. A call can overtake input that was sent before it.
	Call(ctx context.Context, body, arg string) (string, error)

	// Pointer and Key send trusted input, and never move the window's keyboard focus.
	Pointer(PointerEvent)
	Key(KeyEvent) error
	// InsertText replaces the selection, as an input method would.
	InsertText(string)
	// AssumeFocus makes the page act as focused without giving it the keyboard.
	AssumeFocus()

	// Picture renders the viewport, or the whole document, as it is now.
	Picture(ctx context.Context, wholeDocument bool) (*image.RGBA, error)
	PrintPDF(ctx context.Context, path string) error

	// SetPageScript replaces ViewOptions.PageScript, from the next document on.
	SetPageScript(string)

	// FixSize holds the viewport at a size, also while shown. The zero size lets it follow Embedded.Show again.
	FixSize(image.Point)
	SetZoom(factor float64)

	// Terminate ends the page's process, for a page that hangs. The next Load starts a new one.
	Terminate()
	Close()
}

// Embedded is implemented by a View that can be shown in the window. It reports to a [PersonObserver].
type Embedded interface {
	// Show places the view in the window, in the window's CSS pixels. Without a window it only resizes.
	Show(image.Rectangle)
	// Hide takes the view off screen and keeps its size.
	Hide()
	// Focus gives a shown view the keyboard.
	Focus()
	// Blur returns the keyboard to the window, if the view has it.
	Blur()
	ShowInspector()
	// Find marks a text's matches in any case, selects the next and counts them, up to one more than MostFound.
	// Another text starts from the top. It takes one call at a time.
	Find(ctx context.Context, text string, backwards bool) (matches int, err error)
	EndFind()
	// LastFrame is what the view has last painted. Unlike Picture, it does not wait for a page that is busy.
	LastFrame(context.Context) (*image.RGBA, error)
	// ChosenFiles lists the paths that the person last chose in the native file chooser.
	ChosenFiles(context.Context) ([]string, error)
}

// MostFound is how many matches Find marks.
const MostFound = 1000

// A Cookie without an expiry lasts for the session.
type Cookie struct {
	Name     string    `json:"name"`
	Value    string    `json:"value"`
	Domain   string    `json:"domain"`
	Path     string    `json:"path"`
	Expires  time.Time `json:"expires,omitzero"`
	Secure   bool      `json:"secure,omitempty"`
	HTTPOnly bool      `json:"httpOnly,omitempty"`
	// SameSite is "Strict", "Lax" or "None".
	SameSite string `json:"sameSite,omitempty"`
}
