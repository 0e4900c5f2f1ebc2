//go:build full

package e2e

import (
	"testing"

	ui "porthole/e2e/harness"
)

func TestThirtyThreadsStayBounded(t *testing.T) { checkIdleViews(t, 30) }

func TestPointingAtDoubleScale(t *testing.T) { pointAndCompare(t, "light-2x", ui.Options{Scale: 2}) }

func TestDrawersAtDoubleScale(t *testing.T) {
	errorsAndDrawers(t, "dark-2x", ui.Options{Scale: 2, Dark: true})
}
