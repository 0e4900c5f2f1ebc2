// Package localhttp forwards to package local until its last callers have moved.
package localhttp

import "porthole/internal/local"

// See package local.
var (
	Origin     = local.Origin
	Port       = local.Port
	LooksLocal = local.IsLocalName
	Get        = local.Get
)
