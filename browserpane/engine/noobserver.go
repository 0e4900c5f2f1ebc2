package engine

// NoObserver lets a page do as it likes, and takes no notice.
type NoObserver struct{}

func (NoObserver) Navigating(_ string, _ FrameKind, decide func(bool)) { decide(true) }
func (NoObserver) Loaded(Load)                                         {}
func (NoObserver) StatusChanged(Status)                                {}
func (NoObserver) ResourceChanged(Resource)                            {}
func (NoObserver) Message(_ string, reply func(string))                { reply("") }
func (NoObserver) Dialog(_ Dialog, answer func(bool, string))          { answer(false, "") }
func (NoObserver) ChooseFiles() ([]string, bool)                       { return nil, true }
func (NoObserver) Popup(string) (Observer, func(View))                 { return nil, nil }
func (NoObserver) Downloaded(Download)                                 {}
func (NoObserver) CloseRequested()                                     {}
func (NoObserver) Crashed(string)                                      {}
