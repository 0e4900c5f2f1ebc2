package browserpane

import (
	"porthole/browserpane/history"
	"porthole/browserpane/outline"
)

// Former names, until their callers have moved.
type (
	Wish         = DescribeOptions
	Outline      = outline.Outline
	Request      = history.Request
	Body         = history.Body
	ConsoleEntry = history.ConsoleEntry
	Event        = history.Event
)

// Former names, until their callers have moved.
const (
	MaxSnapshot     = outline.MaxSnapshot
	NavigationEvent = history.NavigationEvent
	DialogEvent     = history.DialogEvent
	BlockedEvent    = history.BlockedEvent
	DownloadEvent   = history.DownloadEvent
)
