//go:build full

package flows

import (
	"testing"

	"porthole/browserpane/browsertest"
	ui "porthole/e2e/harness"
	"porthole/journeys/journeytest"
)

const membersPage = `<title>Members</title><body><script>
document.write(localStorage.member
	? "<button onclick='this.nextSibling.textContent = \"Two orders\"'>Orders</button><p></p>"
	: "<input type=password aria-label=Password><button onclick='localStorage.member = 1; location.reload()'>Sign in</button>")
</script>`

func TestARecordingMadeWhileSignedInIsOfferedASignIn(t *testing.T) {
	t.Parallel()
	p, site := journeytest.NewProject(t), browsertest.ServeHandler(t, browsertest.HTML(membersPage))
	p.File(".porthole/logins/ann.json", `{"version": 1, "name": "ann", "origin": "`+site+`", "steps": [`+openHome+`,
		{"action": "click", "role": "button", "name": "Sign in"}, {"action": "expect", "text": "Orders"}]}`)
	w := ui.Open(t, ui.Options{Project: p.Dir(), Dark: true})
	visit(w, site)
	clickInPage(w, ui.Button("Sign in"))
	w.PageBox(ui.Button("Orders"))

	for name, way := range map[string]struct{ button, passed, saved string }{
		"login":  {"Use this login: ann", "It passed after its login", `{"action": "login", "value": "ann"}`},
		"shared": {"Use this browser's sign-in", "It passed with your browser's cookies", `"start": "shared"`},
	} {
		w.Click(ui.Button("Record"))
		w.See("Use the page as usual")
		clickInPage(w, ui.Button("Orders"))
		w.See(`click button "Orders"`)
		choose(w, "More for the draft", "Add a step…")
		w.Fill(field("Text"), "Two orders")
		w.Click(ui.In(dialog, ui.Button("Add")))
		w.Gone(dialog)
		w.Click(ui.Button("Save…"))
		w.Fill(field("Name"), name)
		w.Fill(field("What it proves"), "Orders are listed.")
		w.Click(ui.Button("Save and replay"))
		w.See("It has to start signed in")
		w.Screenshot("journeys-signed-out")
		w.CheckAccessibility()
		w.Click(ui.Button(way.button))
		w.See(way.passed)
		w.Click(ui.Button("Done"))
		journeytest.WantText(t, read(t, p, ".porthole/journeys/"+name+".json"), way.saved)
	}
}
