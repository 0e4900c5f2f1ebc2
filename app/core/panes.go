package core

type paneParts struct{}

func (a *App) startPanes() error { return nil }
