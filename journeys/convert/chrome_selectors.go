package convert

import (
	"errors"
	"regexp"
	"strings"

	"porthole/browserpane"
	"porthole/internal/jsonc"
)

var (
	ariaSelector = regexp.MustCompile(`^aria/(.*?)(?:\[role="(\w+)"\])?$`)
	testSelector = regexp.MustCompile(`^\[data-testid=['"]?([^'"\]\\]+)['"]?\]$`)
	idSelector   = regexp.MustCompile(`^#[A-Za-z][A-Za-z_-]*$`)
)

// target picks the most durable of the alternatives that Chrome recorded. Each is a chain from ancestor to element.
func (c *chromeImport) target() (browserpane.Target, error) {
	var best *browserpane.Target
	bestRank := 0
	for _, alternative := range c.source.Get("selectors").List() {
		chain := alternative.List()
		if alternative.Kind == jsonc.String {
			chain = []*jsonc.Value{alternative}
		}
		var target *browserpane.Target
		rank := rankTestID
		for _, link := range chain {
			inner, innerRank := chromeSelector(link.Scalar())
			inner.Within, rank = target, min(rank, innerRank)
			target = &inner
		}
		if target != nil && rank > bestRank && !c.isFleeting(*target) {
			best, bestRank = target, rank
		}
	}
	if best == nil {
		return browserpane.Target{}, errors.New("it has no CSS, ARIA or text selector (XPath cannot be converted)")
	}
	// Chrome leaves out the role where a name is unique to it. Here a row and its cell can share one.
	if best.Name != "" && best.Role == "" && !c.isField() {
		best.Selector = tagOf(c.source)
	}
	if bestRank == rankCSS {
		c.note("only the CSS selector %q was recorded; it may break when the page changes", best.Selector)
	}
	return *best, nil
}

// isFleeting is true of a target that quotes a field's value, or Chrome's own words for a file input.
func (c *chromeImport) isFleeting(target browserpane.Target) bool {
	_, isFile := chosenFile(c.source)
	return target.Text != "" && c.isField() || target.Name != "" && isFile && len(ownSelectors(c.source)) > 1
}

const (
	rankUnusable = iota
	rankCSS
	rankText
	rankName
	rankID
	rankTestID
)

func chromeSelector(selector string) (browserpane.Target, int) {
	if m := ariaSelector.FindStringSubmatch(selector); m != nil {
		// Chrome has roles of its own (generic, image) that no page declares; icon fonts give blank names.
		if name := strings.TrimSpace(m[1]); name != "" && m[2] != "generic" && m[2] != "image" {
			return browserpane.Target{Name: name, Role: m[2]}, rankName
		}
		return browserpane.Target{}, rankUnusable
	}
	if text, ok := strings.CutPrefix(selector, "text/"); ok && strings.TrimSpace(text) != "" {
		// Chrome cuts long text short.
		return browserpane.Target{Text: text, Match: browserpane.MatchSubstring}, rankText
	}
	selector = strings.TrimPrefix(selector, "pierce/")
	switch m := testSelector.FindStringSubmatch(selector); {
	case selector == "" || strings.HasPrefix(selector, "xpath/") || strings.HasPrefix(selector, "text/"):
		return browserpane.Target{}, rankUnusable
	case m != nil:
		return browserpane.Target{TestID: m[1]}, rankTestID
	case idSelector.MatchString(selector):
		return browserpane.Target{Selector: selector}, rankID
	}
	return browserpane.Target{Selector: selector}, rankCSS
}
