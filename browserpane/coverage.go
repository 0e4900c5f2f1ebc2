package browserpane

import (
	"context"

	"porthole/browserpane/engine"
	"porthole/browserpane/source"
)

// Cover counts what runs in the current tab, which must be blank, until done adds that to the coverage. done returns
// the sources in which a function ran. In an engine that cannot count, the coverage is marked as not whole.
func (pg *Page) Cover(into *source.Coverage) (done func(context.Context) []*source.Covered) {
	p := pg.pane
	view := locked(p, func() engine.Coverer {
		t := p.active
		if view, ok := t.view.(engine.Coverer); ok && view.Covering() {
			return view
		}
		if !isBlank(t.addressLocked()) {
			return nil
		}
		t.unloadLocked() // its process may hold code that was compiled without counters
		if t.makeViewLocked() != nil {
			return nil
		}
		view, ok := t.view.(engine.Coverer)
		if ok {
			view.StartCoverage()
		}
		return view
	})
	return func(ctx context.Context) []*source.Covered {
		if view == nil {
			into.Partial = true
			return nil
		}
		taking, cancel := context.WithTimeout(ctx, DefaultTimeout)
		defer cancel()
		scripts, whole := view.TakeCoverage(taking)
		// Another tab has counts of its own.
		into.Partial = into.Partial || !whole || locked(p, func() bool { return len(p.tabs) > 1 })
		return into.Add(ctx, p.browser.fetchScript, scripts)
	}
}
