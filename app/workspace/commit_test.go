package workspace

import (
	"strings"
	"testing"
)

func TestSuggestedCommitMessages(t *testing.T) {
	t.Parallel()
	long := "Make" + strings.Repeat(" longer", 12)
	for want, requests := range map[string][]string{
		"Update a.ts and 1 other file":                          nil,
		"Make the button green":                                 {"Could you please make the button green, thanks!"},
		"Add a cart\n\n- Écris le total":                        {"add a cart.", "now écris le total"},
		"Fix v1.2\n\n- Fix v1.2. It crashes":                    {"Fix v1.2. It crashes"},
		"Make" + strings.Repeat(" longer", 9) + "\n\n- " + long: {long},
	} {
		if got := suggestMessage(requests, []string{"src/a.ts", "b.ts"}); got != want {
			t.Errorf("%q gave %q, want %q", requests, got, want)
		}
	}
}
