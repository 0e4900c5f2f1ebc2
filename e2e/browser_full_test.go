//go:build full

package e2e

import (
	"testing"

	ui "porthole/e2e/harness"
)

func TestThirtyThreadsStayBounded(t *testing.T) {
	t.Parallel()
	checkIdleViews(t, 30)
}

func TestPointingAtDoubleScale(t *testing.T) {
	t.Parallel()
	pointAndCompare(t, "light-2x", ui.Options{Scale: 2})
}

func TestDrawersAtDoubleScale(t *testing.T) {
	t.Parallel()
	errorsAndDrawers(t, "dark-2x", ui.Options{Scale: 2, Dark: true})
}

func TestEverydayBrowsingInTheDark(t *testing.T) {
	t.Parallel()
	everydayBrowsing(t, "dark", ui.Options{Dark: true})
}
