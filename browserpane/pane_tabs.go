package browserpane

import (
	"fmt"
	"slices"
	"strconv"
)

// MaxTabs bounds a pane, against a page that opens popups without end.
const MaxTabs = 16

func (p *Pane) addTabLocked(profile string) *tab {
	t := &tab{pane: p, profileName: profile}
	p.tabs = append(p.tabs, t)
	return t
}

func (p *Pane) activateLocked(t *tab) {
	p.active = t
	p.arrangeLocked()
	p.stateChangedLocked()
}

var errTooManyTabs = fmt.Errorf("at most %d tabs can be open; close one", MaxTabs)

func (p *Pane) newTabLocked(profile string) error {
	if len(p.tabs) >= MaxTabs {
		return errTooManyTabs
	}
	p.activateLocked(p.addTabLocked(profile))
	return nil
}

func (p *Pane) tabNumberedLocked(number int) (*tab, error) {
	if number < 1 || number > len(p.tabs) {
		return nil, fmt.Errorf("there is no tab %d; the tabs are 1 to %d", number, len(p.tabs))
	}
	return p.tabs[number-1], nil
}

func (p *Pane) selectTabLocked(number int) error {
	t, err := p.tabNumberedLocked(number)
	if err == nil {
		p.activateLocked(t)
	}
	return err
}

func (p *Pane) closeTabLocked(t *tab) {
	i := slices.Index(p.tabs, t)
	if i < 0 {
		return
	}
	t.unloadLocked()
	p.tabs = slices.Delete(p.tabs, i, i+1)
	next := p.active
	switch {
	case len(p.tabs) == 0:
		next = p.addTabLocked(t.profileName)
	case t != p.active:
	case slices.Contains(p.tabs, t.opener):
		next = t.opener
	default:
		next = p.tabs[max(0, i-1)]
	}
	p.activateLocked(next)
}

// NewTab opens a blank tab in the current tab's profile.
func (p *Pane) NewTab() error {
	return p.stepByPerson(tabStep("new"), func(t *tab) error { return p.newTabLocked(t.profileName) })
}

// SelectTab shows a tab. Tabs count from 1.
func (p *Pane) SelectTab(number int) error {
	return p.stepByPerson(tabStep(strconv.Itoa(number)), func(*tab) error { return p.selectTabLocked(number) })
}

// CloseTab closes a tab. The last one leaves a blank tab.
func (p *Pane) CloseTab(number int) error {
	return p.byPerson(func(*tab) error {
		t, err := p.tabNumberedLocked(number)
		if err == nil {
			t.noteClosingLocked(number)
			p.closeTabLocked(t)
		}
		return err
	})
}

// UseProfile goes to the pane's tab in that profile, or opens the current address in a new one. The other tabs stay
// as they are, so that two users can be signed in side by side. PrivateProfile always starts empty.
func (p *Pane) UseProfile(name string) error {
	return p.byPerson(func(*tab) error { return p.useProfileLocked(name, true) })
}

func (p *Pane) useProfileLocked(name string, keepAddress bool) error {
	p.browser.mu.Lock()
	err := p.browser.checkProfileLocked(name)
	p.browser.mu.Unlock()
	if err != nil || name == p.active.profileName && name != PrivateProfile {
		return err
	}
	from := p.active
	if name == PrivateProfile {
		p.closeTabsInLocked(PrivateProfile)
		p.dropPrivateProfileLocked()
	} else if i := slices.IndexFunc(p.tabs, func(t *tab) bool { return t.profileName == name }); i >= 0 {
		p.activateLocked(p.tabs[i])
		return nil
	}
	if t := p.active; isBlank(t.url) {
		t.unloadLocked()
		t.profileName = name
		p.stateChangedLocked()
	} else if err := p.newTabLocked(name); err != nil {
		return err
	}
	if keepAddress && !isBlank(from.url) {
		return p.active.loadLocked(from.url)
	}
	return nil
}

func (p *Pane) closeTabsInLocked(profile string) {
	for _, t := range slices.Clone(p.tabs) {
		if t.profileName == profile {
			t.profileName = SharedProfile
			p.closeTabLocked(t)
		}
	}
}

func (p *Pane) leaveProfile(name string) { p.rearrange(func() { p.closeTabsInLocked(name) }) }

func (p *Pane) dropPrivateProfileLocked() {
	if p.private != nil {
		p.private.close()
		p.private = nil
	}
}
