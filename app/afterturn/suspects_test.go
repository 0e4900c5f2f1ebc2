package afterturn

import "testing"

func TestAnErrorComesFromAFileOnlyIfItNamesALineOfIt(t *testing.T) {
	for explained, want := range map[string]bool{
		"at list (src/app.js:15:3)":                      true,
		"list@http://localhost:5173/src/app.js?t=1:15:3": true,
		`File "/shop/src/app.js", line 4`:                true,
		"Location: /shop/src/app.js , line 4, in f":      true,
		"/shop/src/app.js: Unexpected token":             true,
		"at f (node_modules/ui/src/app.js:1:1)":          false,
		"at f (src/app.jsx:1:1)":                         false,
		"GET /src/app.js answers 500":                    false,
	} {
		if namesPlaceIn(explained, "/shop", "src/app.js") != want {
			t.Errorf("%q: want %v", explained, want)
		}
	}
}
