package convert

import (
	"regexp"
	"slices"
	"strings"

	"porthole/internal/jsonc"
	"porthole/journeys"
)

// A recording does not say what its elements are, but its selectors often give that away.

var (
	xpathTag = regexp.MustCompile(`^xpath/.*/([a-z][a-z\d-]*)(\[\d+\])?$`)
	cssTag   = regexp.MustCompile(`^(?:.*[ >])?([a-z][a-z\d-]*)(?:[.#:][\w().:#-]*)?$`)
	// Chrome's own kinds of selector begin with their name.
	selectorKind = regexp.MustCompile(`^(aria|text|xpath|pierce)/`)
	surfaceName  = regexp.MustCompile(`(?i)canvas|slider|seek|scrub|timeline|progress`)
)

// ownSelectors lists the last link of each alternative, which names the element itself.
func ownSelectors(step *jsonc.Value) (selectors []string) {
	for _, alternative := range step.Get("selectors").List() {
		if chain := alternative.List(); len(chain) > 0 {
			alternative = chain[len(chain)-1]
		}
		selectors = append(selectors, alternative.Scalar())
	}
	return selectors
}

// tagOf is "" if no selector names the element's tag.
func tagOf(step *jsonc.Value) string {
	for _, selector := range ownSelectors(step) {
		if m := xpathTag.FindStringSubmatch(selector); m != nil {
			return m[1]
		}
		if m := cssTag.FindStringSubmatch(selector); m != nil && !selectorKind.MatchString(selector) {
			return m[1]
		}
	}
	return ""
}

// changeOf finds the step that enters a value into a step's element.
func (c *chromeImport) changeOf(step *jsonc.Value) *jsonc.Value {
	for _, selector := range ownSelectors(step) {
		if change := c.changes[selector]; change != nil {
			return change
		}
	}
	return nil
}

func changesBySelector(steps []*jsonc.Value) map[string]*jsonc.Value {
	changes := map[string]*jsonc.Value{}
	for _, step := range steps {
		for _, selector := range ownSelectors(step) {
			if step.Get("type").Scalar() == "change" && !strings.HasPrefix(selector, "text/") && !strings.HasPrefix(selector, "aria/") {
				changes[selector] = step
			}
		}
	}
	return changes
}

// isField is true of an element whose "text" is, to Chrome, the value that it happened to hold.
func (c *chromeImport) isField() bool {
	return c.field("type") == "change" || c.changeOf(c.source) != nil || slices.Contains([]string{"input", "textarea", "select"}, tagOf(c.source))
}

// chosenFile is the name of the file that a change step chose. Browsers put a made-up folder before it.
func chosenFile(change *jsonc.Value) (name string, isFile bool) {
	return strings.CutPrefix(change.Get("value").Scalar(), `C:\fakepath\`)
}

// isSurface is true of an element where it may matter which point is clicked: one that is drawn, or that has neither
// a name nor text.
func (c *chromeImport) isSurface() bool {
	selectors := ownSelectors(c.source)
	worded := slices.ContainsFunc(selectors, func(selector string) bool {
		target, rank := chromeSelector(selector)
		return rank != rankUnusable && target.Name+target.Text != ""
	})
	control := c.isField() || slices.Contains([]string{"a", "button", "label", "i", "path"}, tagOf(c.source))
	return !control && (!worded || surfaceName.MatchString(strings.Join(selectors, " ")))
}

// A number or a UUID in a path or as a query value, or in a path any long word with a digit.
var generatedID = regexp.MustCompile(`([/=](\d+|[\da-f-]{8,})|/([\w-]*\d[\w-]{7,}|[\w-]{7,}\d[\w-]*))([/?&#]|$)`)

// arrival is the check that a step led to an address. An id in it may be new in each run, so only what comes before is checked.
func (c *chromeImport) arrival(address string) (check journeys.Step, ok bool) {
	check = journeys.Step{Action: journeys.Expect, URL: journeys.Relative(address, c.journey.Origin)}
	id := generatedID.FindStringIndex(check.URL)
	if id == nil {
		return check, true
	}
	// Without its first slash, it is text that has to be in the address.
	check.URL = check.URL[:id[0]+1]
	if _, rest, whole := strings.Cut(check.URL, "://"); whole {
		check.URL = rest
	}
	if check.URL = strings.TrimPrefix(check.URL, "/"); check.URL == "" {
		c.note("the address that it led to is not checked, since it may differ in each run")
		return check, false
	}
	c.note("the address that it led to seems to hold an id, which may differ in each run; only the part before it is checked")
	return check, true
}
