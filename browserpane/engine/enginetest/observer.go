package enginetest

import "porthole/browserpane/engine"

// Observer lets a page do as it likes, and takes no notice.
type Observer struct{}

func (Observer) Navigating(_ string, _ engine.FrameKind, decide func(bool)) { decide(true) }
func (Observer) Loaded(engine.Load)                                         {}
func (Observer) StatusChanged(engine.Status)                                {}
func (Observer) ResourceChanged(engine.Resource)                            {}
func (Observer) Message(_ string, reply func(string))                       { reply("") }
func (Observer) Dialog(_ engine.Dialog, answer func(bool, string))          { answer(false, "") }
func (Observer) ChooseFiles() ([]string, bool)                              { return nil, true }
func (Observer) Popup(string) (engine.Observer, func(engine.View))          { return nil, nil }
func (Observer) Downloaded(engine.Download)                                 {}
func (Observer) CloseRequested()                                            {}
func (Observer) Crashed(string)                                             {}
