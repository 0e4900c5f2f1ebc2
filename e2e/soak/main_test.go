//go:build soak

// Package soak holds the long runs of `make soak`.
package soak

import (
	"flag"
	"testing"
	"time"

	"porthole/e2e/harness"
)

var (
	replayCount   = flag.Int("replays", 12, "how many replays, half of them with every core busy")
	breakageCount = flag.Int("breakages", 2, "how many of the shop's breakages to try")
	agentCount    = flag.Int("agents", 2, "how many agents work at once")
	agentTime     = flag.Duration("time", time.Minute, "how long the agents work")
)

func TestMain(m *testing.M) { harness.Main(m) }
