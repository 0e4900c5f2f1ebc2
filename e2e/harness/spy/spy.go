// Package spy hands a test the view of a pane, which runs no scripts and takes no input of its caller's.
package spy

import "porthole/browserpane/engine"

// On returns an engine that stores each view that it makes in view.
func On(real engine.Engine, view *engine.View) engine.Engine { return spyEngine{real, view} }

type spyEngine struct {
	engine.Engine
	view *engine.View
}

type spySession struct {
	engine.Session
	view *engine.View
}

func (e spyEngine) NewSession(options engine.SessionOptions) (engine.Session, error) {
	session, err := e.Engine.NewSession(options)
	return spySession{session, e.view}, err
}

func (s spySession) NewView(options engine.ViewOptions) (engine.View, error) {
	view, err := s.Session.NewView(options)
	*s.view = view
	return view, err
}
