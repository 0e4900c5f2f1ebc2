// Package e2e tests Porthole as a whole, in its real window.
package e2e

import (
	"testing"

	"porthole/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
