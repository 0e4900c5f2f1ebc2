package threads_test

import (
	"testing"

	"porthole/internal/leaktest"
)

func TestMain(m *testing.M) { leaktest.Main(m) }
