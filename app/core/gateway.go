package core

type gatewayParts struct{}

func (a *App) startGateway() error { return nil }
