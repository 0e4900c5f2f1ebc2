package browserpane

// maxPartingDialogs is how many dialogs a page may open on its way out before it counts as stuck in a loop of them.
const maxPartingDialogs = 20

// dismissesOnLeavingLocked reports whether a dialog must give way to a navigation that was asked for while another was open.
func (t *tab) dismissesOnLeavingLocked(kind string) bool {
	if t.partingDialogs == 0 || kind == "beforeunload" {
		t.partingDialogs = 0
		return false
	}
	if t.partingDialogs++; t.partingDialogs == maxPartingDialogs {
		go t.replaceLoopingView()
	}
	return true
}

// replaceLoopingView makes a new view, since a crash and a second load would fail a driver's navigation.
func (t *tab) replaceLoopingView() {
	t.pane.mu.Lock()
	defer t.pane.mu.Unlock()
	if t.partingDialogs < maxPartingDialogs {
		return // it has left meanwhile
	}
	t.view.Terminate()
	t.unloadLocked()
	_ = t.reviveLocked() // the tab then shows as unloaded, and Reload reports why
	t.pane.stateChangedLocked()
}
