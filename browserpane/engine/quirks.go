package engine

// Quirks are the ways in which an engine differs that shared code must allow for. The zero value has none.
// The script in the page's world gets those with a JSON name.
type Quirks struct {
	// Name is for messages, such as "WebKit".
	Name string `json:"-"`
	// DropsSecureCookies is set if Secure cookies are lost over http://localhost. They are then stored as plain ones.
	DropsSecureCookies bool `json:"dropsSecureCookies"`
	// NoneNeedsSecure is set if such a plain cookie is dropped too when it has SameSite=None.
	NoneNeedsSecure bool `json:"noneNeedsSecure"`
	// RepeatsUnanswered is set if a request whose connection closes unanswered is sent again on each idle connection.
	RepeatsUnanswered bool `json:"-"`
	// KeepsServiceWorkers is set if Session.Clear leaves the service workers of a session that has no Dir.
	KeepsServiceWorkers bool `json:"-"`
	// RejectsOnLeaving is set if a page's open requests are rejected as it is left, which is no fault of the page's.
	RejectsOnLeaving bool `json:"rejectsOnLeaving"`
	// SharesSelection is set if selecting text in one view collapses the selection in the others.
	SharesSelection bool `json:"sharesSelection"`
	// LosesFrameHistory is set if Back and Forward no longer move a frame once its page has been loaded again.
	LosesFrameHistory bool `json:"-"`
	// FetchFailed and ImportFailed are how the errors of a fetch and an import() that got no answer begin.
	FetchFailed  string `json:"fetchFailed"`
	ImportFailed string `json:"importFailed"`
	// InjectedScript is how the address of ViewOptions.PageScript begins in a stack.
	InjectedScript string `json:"injectedScript"`
	// OwnScheme is a scheme whose pages the engine serves itself, and which are therefore local.
	OwnScheme string `json:"-"`
}
