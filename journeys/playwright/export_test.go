package playwright_test

import (
	"strings"
	"testing"

	"porthole/journeys/journeytest"
	"porthole/journeys/playwright"
)

func export(t *testing.T, p journeytest.Project, name string) (string, error) {
	t.Helper()
	entry, err := p.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := p.Plan(entry)
	if err != nil {
		t.Fatal(err)
	}
	source, _, err := playwright.Export(plan)
	return source, err
}

func TestTextStaysTextAndOnlyNeededHelpersAreWritten(t *testing.T) {
	p := journeytest.NewProject(t)
	p.JourneyWith("a", `"name": "\"); evil(", "description": "one\u2028evil()",`,
		`{"action": "fill", "label": "Password", "value": "{{secret.PW}}", "note": "two\nevil()"}`,
		`{"action": "expect", "text": "${evil()}"}`)
	source, err := export(t, p, "a")
	if err != nil {
		t.Fatal(err)
	}
	journeytest.WantText(t, source, `test("\"); evil(", `, "// one\n// evil()\n", "// two\n  // evil()\n",
		`secret("PW")`, `words("${evil()}")`, "function secret(", "function regexEscape(")
	if strings.Contains(source, "function totp(") {
		t.Error("an unused helper was written")
	}
}

func TestALoginSavedByHandIsRefused(t *testing.T) {
	p := journeytest.NewProject(t)
	p.File(".porthole/logins/sso.json", `{"byHand": true, "steps": [{"action": "open", "url": "/"}]}`)
	p.Journey("a", `{"action": "login", "value": "sso"}`)
	_, err := export(t, p, "a")
	journeytest.WantError(t, err, "saved by hand")
}
