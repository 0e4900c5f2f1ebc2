package core

type journeyParts struct{}

func (a *App) startJourneys() error { return nil }
