package inpage

// Dropped is the result of HTML drag and drop.
type Dropped struct {
	// Started is false if the page drags by the pointer instead.
	Started bool   `json:"started,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// An Upload is a file to drop. Its Data is in base64.
type Upload struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Data string `json:"data"`
}

// DragAndDrop drags the pressed element. to is 0 for one in another frame.
func (s Script) DragAndDrop(from Handle, grip *Point, to Handle, drop *Point) (Dropped, error) {
	return ask[Dropped](s, "dragAndDrop", from, grip, to, drop)
}

// DragChanged reports whether the two elements, or the page's text, differ from its last call.
func (s Script) DragChanged(from, to Handle) (bool, error) {
	return ask[bool](s, "dragChanged", from, to)
}

// DropFiles reports whether the element accepted them.
func (s Script) DropFiles(zone Handle, files []Upload) (bool, error) {
	return ask[bool](s, "dropFiles", zone, files)
}

// OfferFolder keeps files, named by their paths, for the next folder input that is clicked. It reports whether the last
// offer was taken.
func (s Script) OfferFolder(files []Upload) (bool, error) { return ask[bool](s, "offerFolder", files) }
