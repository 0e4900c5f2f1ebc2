package e2e

import (
	"fmt"
	"image"
	"testing"

	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/journeys"
)

func TestThePersonSeesAndEndsAMock(t *testing.T) {
	t.Parallel()
	site := newReportingSite(t, map[string]string{"/{$}": `<script>fetch("/blue").then((r) => report(r.status + " " + navigator.maxTouchPoints))</script>`, "/blue": bluePage})
	for _, dark := range []bool{false, true} {
		w := ui.Open(t, ui.Options{Project: pt.New(t, nil), Size: image.Pt(1280, 720), Dark: dark})
		browseTo(w, site.URL)
		site.await("200 0")
		stepInPane.Call(w, journeys.Step{Action: journeys.Mock, Request: "GET /blue", With: &journeys.With{Status: 503}})
		stepInPane.Call(w, journeys.Step{Action: journeys.Emulate, With: &journeys.With{Touch: new(true)}})
		stepInPane.Call(w, journeys.Step{Action: journeys.Reload})
		site.await("503 1")
		w.Await(ui.Button("Mocked"))
		w.Screenshot(fmt.Sprint("browser-mocked-dark-", dark))
		w.CheckAccessibility()
		for _, badge := range []string{"Mocked", "Emulated"} {
			w.Click(ui.Button(badge))
			w.Gone(ui.Button(badge))
		}
		w.Click(ui.Button("Reload"))
		site.await("200 0")
		w.Quit()
	}
}
