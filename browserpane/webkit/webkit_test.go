package webkit_test

import (
	"testing"

	"porthole/browserpane/engine/enginetest"
	"porthole/browserpane/webkit"
)

func TestEngine(t *testing.T) {
	e, err := webkit.StartWindowless()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	t.Logf("WebKit %s, sandbox problem: %q", webkit.Version(), e.SandboxProblem())
	enginetest.Run(t, e)
}
