package outline

import "testing"

func TestANewRefComesWithItsRow(t *testing.T) {
	page := func(first, second string) *Outline {
		return &Outline{Lines: []Line{
			{Role: "listitem"}, {Depth: 1, Role: "heading", Name: "Red Mug"}, {Depth: 1, Role: "button", Name: "Add", Ref: first},
			{Role: "text", Name: "Blue Mug"}, {Role: "text", Name: "$4"}, {Role: "button", Name: "Add", Ref: second},
		}}
	}
	const want = `   heading "Red Mug"
*  button "Add" [e3]
  text "Blue Mug"
* button "Add" [e4]
- button "Add" [e1]
- button "Add" [e2]`
	if got := page("e3", "e4").Changes(page("e1", "e2"), ""); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
