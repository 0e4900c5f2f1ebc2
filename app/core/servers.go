package core

type serverParts struct{}

func (a *App) startServers() error { return nil }
