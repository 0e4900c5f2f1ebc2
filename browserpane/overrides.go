package browserpane

// overrides are what steps have put in place of the real thing. A replay starts without them, and leaves none behind.
type overrides struct {
	// mocks is replaced and never changed, so a copy can be kept. The last that matches a request answers it.
	mocks     []*activeMock
	emulation Emulation
	// copied is the pane's own clipboard: text by its media type.
	copied map[string]string
	choice choice
}

func (p *Pane) changeOverrides(change func(*overrides)) {
	p.rearrange(func() {
		change(&p.overrides)
		p.stateChangedLocked()
	})
}

// EndMocks lets the servers answer again.
func (p *Pane) EndMocks() { p.changeOverrides(func(o *overrides) { o.mocks = nil }) }

// EndEmulation takes effect with each page's next load.
func (p *Pane) EndEmulation() { p.changeOverrides(func(o *overrides) { o.emulation = Emulation{} }) }

// SetOverridesAside suspends the pane's mocks and emulation. The returned function puts them back, in place of any
// that have been made since.
func (pg *Page) SetOverridesAside() (giveBack func()) {
	var parked overrides
	pg.pane.changeOverrides(func(o *overrides) { parked, *o = *o, overrides{} })
	return func() { pg.pane.changeOverrides(func(o *overrides) { *o = parked }) }
}
