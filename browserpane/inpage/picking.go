package inpage

// An Origin holds clues to where an element was written.
type Origin struct {
	// Clues is JSON that the page could have forged.
	Clues    string `json:"clues"`
	Document string `json:"document"`
}

// Picked describes an element that the person chose.
type Picked struct {
	// Ref names the element to the tools, which honour it on local pages only.
	Ref string `json:"ref"`
	// Description reads `button "Pay now"`.
	Description string `json:"description"`
	// Selector matches only this element in its document, or in the shadow root of the last of ShadowHosts.
	Selector    string   `json:"selector"`
	ShadowHosts []string `json:"shadowHosts"`
	Text        string   `json:"text"`
	Value       string   `json:"value"`
	// Styles has a line of computed styles for each of layout, spacing, colours and fonts.
	Styles []string `json:"styles"`
	HTML   string   `json:"html"`
}

// PickDetails place a pick in the source and in its frame.
type PickDetails struct {
	Picked
	Origin
	Box Box `json:"box"`
}

// Origin asks the page's framework about an element.
func (s Script) Origin(element Handle) (Origin, error) { return ask[Origin](s, "origin", element) }

// PickStart keeps input from the page, and outlines what the pointer is over. With areas, a drag marks one out.
func (s Script) PickStart(areas bool) error { return s.do("pickStart", areas) }

// PickStop undoes PickStart.
func (s Script) PickStop() error { return s.do("pickStop") }

// PickHoldFocus keeps blur events from the page.
func (s Script) PickHoldFocus(hold bool) error { return s.do("pickHoldFocus", hold) }

// PickKey moves the outline, or chooses.
func (s Script) PickKey(key string, shift bool) error { return s.do("pickKey", key, shift) }

// PickLabel labels the outline, if that hover is still the latest.
func (s Script) PickLabel(hover int, label string) error { return s.do("pickLabel", hover, label) }

// PickLeave removes the outline, since another frame has the pointer.
func (s Script) PickLeave() error { return s.do("pickLeave") }

// PickDetails returns nil if there is no such pick.
func (s Script) PickDetails(index int) (*PickDetails, error) {
	return ask[*PickDetails](s, "pickDetails", index)
}

// PickPictured shows the outline again after a pick's picture.
func (s Script) PickPictured() error { return s.do("pickPictured") }

// An AreaElement is in an area that the person dragged out, or around it.
type AreaElement struct {
	Origin
	Description string `json:"description"`
	Selector    string `json:"selector"`
	Box         Box    `json:"box"`
}

// PickArea returns the element around an area, then those in it.
func (s Script) PickArea(area Box) ([]AreaElement, error) {
	return ask[[]AreaElement](s, "pickArea", area)
}
