package convert_test

import (
	"strings"
	"testing"

	"porthole/journeys/convert"
	"porthole/journeys/journeytest"
)

func TestAnImportedRecordingHoldsNoSecret(t *testing.T) {
	j, notes, err := convert.Import("r.json", []byte(`{"title": "r", "steps": [
		{"type": "navigate", "url": "http://localhost:3000/admin?token=LEAK-0000&auth=login"},
		{"type": "change", "selectors": [["aria/User"]], "value": "admin"},
		{"type": "change", "selectors": [["aria/Kennwort"], ["#b"]], "value": "admin"},
		{"type": "change", "selectors": [["aria/Mot de passe"], ["#c"]], "value": "LEAK-1111"},
		{"type": "keyDown", "key": "§"},
		{"type": "change", "selectors": [["aria/Again"]], "value": "LEAK-1111"},
		{"type": "change", "selectors": [["aria/PIN"], ["[data-testid=d]"]], "value": "LEAK"},
		{"type": "change", "selectors": [["aria/API token"], ["#e"]], "value": "LEAK-2222-x"},
		{"type": "waitForElement", "selectors": [["aria/PIN"]], "properties": {"value": "LEAK"}},
		{"type": "click", "selectors": [["aria/Go"]], "assertedEvents": [{"type": "navigation", "url": "http://localhost:3000/in?c=LEAK-1111"}]},
		{"type": "navigate", "url": "http://ann:LEAK@localhost:4000/"},
		{"type": "change", "selectors": [["aria/Shipping"]], "value": "Leeds"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	all := string(j.Format()) + strings.Join(notes, "\n")
	if strings.Contains(all, "LEAK") || strings.Contains(all, "§") {
		t.Errorf("a secret is in %s", all)
	}
	journeytest.WantText(t, all, `"/admin?token={{token}}&auth=login"`, `"name": "User", "value": "admin"`,
		`"name": "Again", "value": "{{secret.PASSWORD_2}}"`, `"params": {"c": "", "token": ""}`, "step 2, 13 is saved as plain text")
}
