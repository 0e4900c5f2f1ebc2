// Package flows tests journeys as people meet them: in the real window, and through the release binary.
package flows

import (
	"testing"

	"porthole/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
