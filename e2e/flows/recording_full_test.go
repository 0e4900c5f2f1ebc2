//go:build full

package flows

import (
	"testing"

	ui "porthole/e2e/harness"
)

func TestRecordingInTheLight(t *testing.T) {
	t.Parallel()
	recordAToast(t, "light", ui.Options{})
}
