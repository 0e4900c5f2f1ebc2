package browserpane

// AssumeFocus has the pages that follow act as focused, which they otherwise do only from the view's first click on.
func (pg *Page) AssumeFocus() error {
	err := pg.pane.Warm()
	pg.pane.mu.Lock()
	defer pg.pane.mu.Unlock()
	if view := pg.pane.active.view; view != nil {
		view.AssumeFocus()
	}
	return err
}
