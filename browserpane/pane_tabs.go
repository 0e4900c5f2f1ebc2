package browserpane

import (
	"fmt"
	"slices"
	"strconv"
)

// MaxTabs bounds a pane, against a page that opens popups without end.
const MaxTabs = 16

func (p *Pane) addTab(profile string) *tab {
	t := &tab{pane: p, profileName: profile}
	p.tabs = append(p.tabs, t)
	return t
}

func (p *Pane) activate(t *tab) {
	p.active = t
	p.arrange()
	p.stateChanged()
}

var errTooManyTabs = fmt.Errorf("a pane holds at most %d tabs; close one", MaxTabs)

func (p *Pane) newTab(profile string) error {
	if len(p.tabs) >= MaxTabs {
		return errTooManyTabs
	}
	p.activate(p.addTab(profile))
	return nil
}

func (p *Pane) tabNumbered(number int) (*tab, error) {
	if number < 1 || number > len(p.tabs) {
		return nil, fmt.Errorf("there is no tab %d; the tabs are 1 to %d", number, len(p.tabs))
	}
	return p.tabs[number-1], nil
}

func (p *Pane) selectTab(number int) error {
	t, err := p.tabNumbered(number)
	if err == nil {
		p.activate(t)
	}
	return err
}

func (p *Pane) closeTab(t *tab) {
	i := slices.Index(p.tabs, t)
	if i < 0 {
		return
	}
	t.unload()
	p.tabs = slices.Delete(p.tabs, i, i+1)
	next := p.active
	switch {
	case len(p.tabs) == 0:
		next = p.addTab(t.profileName)
	case t != p.active:
	case slices.Contains(p.tabs, t.opener):
		next = t.opener
	default:
		next = p.tabs[max(0, i-1)]
	}
	p.activate(next)
}

// NewTab opens a blank tab in the current tab's profile.
func (p *Pane) NewTab() error {
	return p.stepByPerson(tabStep("new"), func(t *tab) error { return p.newTab(t.profileName) })
}

// SelectTab shows a tab. Tabs count from 1.
func (p *Pane) SelectTab(number int) error {
	return p.stepByPerson(tabStep(strconv.Itoa(number)), func(*tab) error { return p.selectTab(number) })
}

// CloseTab closes a tab. The last one leaves a blank tab.
func (p *Pane) CloseTab(number int) error {
	return p.byPerson(func(*tab) error {
		t, err := p.tabNumbered(number)
		if err == nil {
			t.noteClosing(number)
			p.closeTab(t)
		}
		return err
	})
}

// UseProfile goes to the pane's tab in that profile, or opens the current address in a new one. The other tabs stay
// as they are, so that two users can be signed in side by side. PrivateProfile always starts empty.
func (p *Pane) UseProfile(name string) error {
	return p.byPerson(func(*tab) error { return p.useProfile(name, true) })
}

func (p *Pane) useProfile(name string, keepAddress bool) error {
	p.browser.mu.Lock()
	err := p.browser.checkProfile(name)
	p.browser.mu.Unlock()
	if err != nil || name == p.active.profileName && name != PrivateProfile {
		return err
	}
	from := p.active
	if name == PrivateProfile {
		p.closeTabsIn(PrivateProfile)
		p.dropPrivateProfile()
	} else if i := slices.IndexFunc(p.tabs, func(t *tab) bool { return t.profileName == name }); i >= 0 {
		p.activate(p.tabs[i])
		return nil
	}
	if t := p.active; isBlank(t.url) {
		t.unload()
		t.profileName = name
		p.stateChanged()
	} else if err := p.newTab(name); err != nil {
		return err
	}
	if keepAddress && !isBlank(from.url) {
		return p.active.load(from.url)
	}
	return nil
}

func (p *Pane) closeTabsIn(profile string) {
	for _, t := range slices.Clone(p.tabs) {
		if t.profileName == profile {
			t.profileName = SharedProfile
			p.closeTab(t)
		}
	}
}

func (p *Pane) leaveProfile(name string) { p.rearrange(func() { p.closeTabsIn(name) }) }

func (p *Pane) dropPrivateProfile() {
	if p.private != nil {
		p.private.close()
		p.private = nil
	}
}
