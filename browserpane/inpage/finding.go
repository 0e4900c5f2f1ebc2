package inpage

// A Purpose decides how a target is matched. Input needs an element's whole text, and the others take words.
// A check also leaves out what is rendered but cannot be seen, such as text under an opaque box.
type Purpose string

// The purposes.
const (
	ForInput  Purpose = "input"
	ForFill   Purpose = "fill"
	ForUpload Purpose = "upload"
	ForRead   Purpose = "read"
	ForCheck  Purpose = "check"
)

// A Search looks for a target under Scope, or in the whole frame. Go applies Within and Nth, which can span frames.
type Search struct {
	Target    Target    `json:"target"`
	Purpose   Purpose   `json:"purpose"`
	Scope     Handle    `json:"scope"`
	HasFrames bool      `json:"hasFrames"`
	Prefetch  *Prefetch `json:"prefetch,omitempty"`
}

// Found counts a frame's matches.
type Found struct {
	Count int    `json:"count"`
	First Handle `json:"first,omitempty"`
	// Inert is set if all of them are behind a modal dialog.
	Inert      bool         `json:"inert"`
	Frames     []FoundFrame `json:"frames"`
	Prefetched *Prefetched  `json:"prefetched,omitempty"`
}

// A FoundFrame is a frame whose own matches come after that many of its parent's.
type FoundFrame struct {
	ID    string `json:"id"`
	After int    `json:"after"`
}

// Prefetch asks for the next answers about a target's only match in the same call, which saves trips to the page.
type Prefetch struct {
	Use      Use              `json:"use"`
	Offset   *Point           `json:"offset,omitempty"`
	Describe *DescribeOptions `json:"describe,omitempty"`
}

// Prefetched holds the answers that the page could give in advance.
type Prefetched struct {
	Field       *Field       `json:"field,omitempty"`
	Aim         *Aim         `json:"aim,omitempty"`
	Description *Description `json:"description,omitempty"`
}

// Find counts a target's matches.
func (s Script) Find(search Search) (Found, error) { return ask[Found](s, "find", search) }

// Nth returns a match of the last Find.
func (s Script) Nth(index int) (Handle, error) { return ask[Handle](s, "nth", index) }

// ListMatches describes the first few matches of the last Find.
func (s Script) ListMatches() ([]string, error) { return ask[[]string](s, "listMatches") }

// Nearest describes what is most like a target that has no match.
func (s Script) Nearest(target Target, scope Handle) ([]string, error) {
	return ask[[]string](s, "nearest", target, scope)
}

// LiveRefs returns those of the refs that are valid in this frame.
func (s Script) LiveRefs(refs []string) ([]string, error) { return ask[[]string](s, "liveRefs", refs) }

// Judge says how an element differs from a state and a value, or "" if it has both.
func (s Script) Judge(element Handle, state string, value *string, match string) (string, error) {
	return ask[string](s, "judge", element, state, value, match)
}

// Compare matches text as a target's is matched: whole, or by words.
func (s Script) Compare(text, wanted string, words bool, match string) (bool, error) {
	return ask[bool](s, "compare", text, wanted, words, match)
}

// Capture returns what the one group of a regular expression matches, or nil.
func (s Script) Capture(pattern, text string) (*string, error) {
	return ask[*string](s, "capture", pattern, text)
}
