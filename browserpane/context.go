package browserpane

import (
	"context"
	"slices"
	"time"
)

// SetOffline makes the pane's requests to local hosts fail, and tells its pages so.
func (pg *Page) SetOffline(ctx context.Context, offline bool) error {
	_, err := pg.do(ctx, func(a *action) error {
		a.pane.SetOffline(offline)
		if a.ready() != nil {
			return nil
		}
		return a.awaitSettled()
	})
	return err
}

// SetOffline is [Page.SetOffline] for the person.
func (p *Pane) SetOffline(offline bool) {
	p.mu.Lock()
	p.offline = offline
	tabs := slices.Clone(p.tabs)
	p.stateChangedLocked()
	p.mu.Unlock()
	for _, t := range tabs {
		_ = t.within(time.Second, mainFrame).Offline(offline)
	}
}

// SetAutoDismiss has the dialogs that an agent causes dismissed as they open. They still appear among the events.
func (pg *Page) SetAutoDismiss(dismiss bool) {
	p := pg.pane
	p.rearrange(func() {
		p.autoDismiss = dismiss
		if dismiss && p.active.isLocalLocked() {
			_ = p.active.answerDialogLocked(false, "")
		}
		p.stateChangedLocked()
	})
}

// UseProfile is [Pane.UseProfile] for a driver. Asking the person is the caller's job.
func (pg *Page) UseProfile(ctx context.Context, name string) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		p := a.pane
		local := a.checkSite(locked(p, a.tab.addressLocked)) == nil
		a.beginInput()
		if err := locked(p, func() error { return p.useProfileLocked(name, local) }); err != nil {
			return err
		}
		return a.settle(nil, 0)
	})
}

// DropServiceWorkers keeps a service worker of the current profile from serving old code.
func (pg *Page) DropServiceWorkers(ctx context.Context) error {
	_, err := pg.do(ctx, func(a *action) error {
		profile, err := a.pane.currentProfile()
		if err != nil {
			return err
		}
		if profile.hasWorker.Load() && a.ready() == nil {
			if err := a.script(nil).UnregisterWorkers(); err != nil {
				return err
			}
		}
		return profile.session.DropServiceWorkers(a.ctx)
	})
	return err
}
