package browserpane_test

import (
	"testing"

	"porthole/browserpane/browsertest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }
