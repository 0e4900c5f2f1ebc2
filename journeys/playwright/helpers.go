package playwright

import (
	_ "embed"
	"regexp"
	"strings"
)

// helperSource holds one function a paragraph. Each may call only those below it.
//
//go:embed helpers.ts.txt
var helperSource string

var helperName = regexp.MustCompile(`function (\w+)\(`)

// helpersFor returns the helpers that the code calls, and those that they call.
func helpersFor(code string) string {
	var needed strings.Builder
	for helper := range strings.SplitSeq(strings.TrimSpace(helperSource), "\n\n") {
		called := regexp.MustCompile(`[^.\w]` + helperName.FindStringSubmatch(helper)[1] + `\(`)
		if called.MatchString(code) || called.MatchString(needed.String()) {
			needed.WriteString("\n" + helper + "\n")
		}
	}
	return needed.String()
}
