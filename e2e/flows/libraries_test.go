//go:build full

package flows

import (
	"net/http"
	"os"
	"testing"

	"porthole/browserpane/browsertest"
	ui "porthole/e2e/harness"
	"porthole/journeys/journeytest"
)

// Real widgets get the person's real input, and what is recorded must bring a clean page to the same state.
func TestRecordingOnRealWidgets(t *testing.T) {
	t.Parallel()
	dist := ui.Checkout(t, "e2e/fixtures/hardpages/dist")
	if _, err := os.Stat(dist); err != nil {
		t.Fatalf("run `make test-full`: %v", err)
	}
	site, p := browsertest.ServeHandler(t, http.FileServer(http.Dir(dist))), journeytest.NewProject(t)
	w := ui.Open(t, ui.Options{Project: p.Dir()})
	visit(w, site)
	w.PageBox(ui.Text("Choose"))
	w.Click(ui.Button("Record"))
	w.See("Use the page as usual")

	tea := ui.Role("combobox", "Tea")
	typeInto := func(target ui.Target, text string, keys ...string) {
		typeInPage(w, target, text)
		if len(keys) > 0 {
			w.Keys(keys...)
		}
	}
	for _, c := range []struct {
		page, state string
		use         func()
	}{
		{"masked", "5551234567", func() { typeInto(ui.Target{Label: "Phone"}, "5551234567") }},
		{"tiptap", "New", func() { typeInto(ui.Role("textbox", "Notes"), "x", "ctrl+a"); w.TypeKeys("New") }},
		{"react-select", "Oolong", func() { typeInto(tea, "ool", "Return") }},
		{"mui", "Sencha", func() { typeInto(tea, "sen"); w.See("with “sen”"); clickInPage(w, ui.Role("option", "Sencha")) }},
		{"radix-select", "Rooibos", func() { clickInPage(w, tea); clickInPage(w, ui.Role("option", "Rooibos")) }},
		{"radix-menu", "Archive", func() { clickInPage(w, ui.Button("Actions")); clickInPage(w, ui.Role("menuitem", "Archive")) }},
		{"radix-dialog", "Bo", func() {
			clickInPage(w, ui.Button("Edit profile"))
			typeInto(ui.Target{Label: "Nickname"}, "Bo")
			w.See("with “Bo”")
			clickInPage(w, ui.Button("Save"))
		}},
		{"virtual", "Row 1000", func() {
			w.MoveTo(ui.Centre(w.PageBox(ui.Target{TestID: "scroller"})))
			w.Xdotool("click", "--repeat", 900, "--delay", 1, 5)
			clickInPage(w, ui.Button("Row 1000"))
		}},
	} {
		visit(w, site+"/?page="+c.page)
		w.See("open /?page=" + c.page)
		c.use()
		w.PageBox(ui.Target{TestID: "state", Text: c.state})
		choose(w, "More for the draft", "Add a step…")
		choose(w, "Element: add a condition", "Test id")
		w.Fill(field("Test id"), "state")
		w.Fill(field("Text"), c.state)
		w.Click(ui.In(dialog, ui.Button("Add")))
		w.Gone(dialog)
	}

	w.Click(ui.Button("Save…"))
	w.Fill(field("Name"), "Widgets")
	w.Fill(field("What it proves"), "They work.")
	w.Click(ui.Button("Save and replay"))
	w.See("Journey saved")
	t.Log(read(t, p, ".porthole/journeys/widgets.json"))
	journeytest.WantText(t, w.Read(dialog), "It passed from a clean start")
}
