package browserpane

import (
	"strconv"

	"porthole/browserpane/inpage"
)

// These are declared beside the page's script, which uses them too.
type (
	Target          = inpage.Target
	Point           = inpage.Point
	Box             = inpage.Box
	Option          = inpage.Option
	DescribeOptions = inpage.DescribeOptions
	Description     = inpage.Description
	Durable         = inpage.Durable
)

// The values of Target.Match.
const (
	MatchExact     = inpage.MatchExact
	MatchSubstring = inpage.MatchSubstring
	MatchRegex     = inpage.MatchRegex
	MatchLoose     = inpage.MatchLoose
)

// Quote puts text in double quotes on one line, escaping only what it must.
func Quote(text string) string { return strconv.QuoteToGraphic(text) }
