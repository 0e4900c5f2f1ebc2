package core

import (
	"context"
	"path/filepath"

	"porthole/app/beforeafter"
	"porthole/app/pageerrors"
	"porthole/app/panes"
	"porthole/app/settings"
	"porthole/app/threads"
	"porthole/browserpane"
)

type paneParts struct {
	Panes       *panes.Manager
	PageErrors  *pageerrors.Collector
	BeforeAfter *beforeafter.Service
}

func (a *App) startPanes() error {
	browser, err := browserpane.New(a.Engine, browserpane.Options{
		Dir:           filepath.Join(a.Dirs.Data, "browser"),
		DownloadDir:   filepath.Join(a.Dirs.Data, "downloads"),
		BeforeRequest: a.beforePaneRequest,
	})
	if err != nil {
		return err
	}
	a.Panes = panes.New(browser, a.Threads, a.Store, a.Bus)
	a.onClose(a.Panes.CloseAll)

	follow := func(current settings.Settings) {
		browser.SetAllowedHosts(current.AllowedHosts)
		a.Panes.ForgetRefusals(current.AllowedHosts...)
	}
	follow(a.Settings.Get())
	a.Settings.OnChange(follow)

	a.PageErrors = pageerrors.New(a.Panes, a.Threads, a.Bus)
	a.BeforeAfter = beforeafter.New(a.Panes, a.Threads, a.Store, func(ctx context.Context, folder string) error {
		return a.Servers.Settle(ctx, folder)
	})
	a.Threads.OnTurnStart(func(ctx context.Context, turn *threads.Turn) { a.BeforeAfter.Before(ctx, turn.Thread.ID) })
	return nil
}
