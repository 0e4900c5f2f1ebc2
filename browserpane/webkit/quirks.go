package webkit

// #include "webkit.h"
import "C"

import (
	"regexp"

	"porthole/browserpane/engine"
)

var quirks = engine.Quirks{
	Name:                "WebKit",
	DropsSecureCookies:  true,
	NoneNeedsSecure:     C.ph_none_needs_secure() != 0,
	RepeatsUnanswered:   true,
	KeepsServiceWorkers: true,
	RejectsOnLeaving:    true,
	SharesSelection:     true,
	LosesFrameHistory:   true, // WebKit bug 306554
	FetchFailed:         "TypeError: Load failed",
	ImportFailed:        "TypeError: Importing a module script failed",
	InjectedScript:      "user-script",
}

// WebKit tells a failure that is due to CORS by its wording alone.
var refusedByCORS = regexp.MustCompile(`(?i)access.control|preflight|cross-origin`)

// Quirks implements [engine.Engine].
func (*Engine) Quirks() engine.Quirks { return quirks }

func (hostEngine) Quirks() engine.Quirks {
	own := quirks
	own.OwnScheme = "wails"
	return own
}
