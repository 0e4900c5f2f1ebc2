package e2e

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"porthole/app/core"
	pt "porthole/app/project/projecttest"
	"porthole/browserpane"
	ui "porthole/e2e/harness"
	"porthole/internal/process"
	"porthole/journeys"
)

var (
	addressBar = ui.Role("textbox", "Address")
	pageArea   = ui.Target{TestID: "page-area"}
	// A spinner keeps the window from idling, so none may show while Porthole only waits.
	spinner   = ui.CSS(".spinner")
	pageGreen = color.RGBA{0, 128, 0, 255}
	pageBlue  = color.RGBA{0, 0, 255, 255}
)

func browseTo(w *ui.Window, address string) {
	w.Fill(addressBar, strings.TrimPrefix(address, "http://"))
	w.Press("Enter")
}

// awaitColour waits until the screen shows a colour at a point of the window.
func awaitColour(t *testing.T, w *ui.Window, at image.Point, want color.RGBA) {
	t.Helper()
	pt.Await(t, fmt.Sprint(want, " at ", at), func() bool { return colourOnScreen(w, at) == want })
}

func colourOnScreen(w *ui.Window, at image.Point) color.RGBA {
	screen := w.Screenshot("last")
	at = at.Mul(screen.Bounds().Dx() / w.Size().X)
	return color.RGBAModel.Convert(screen.At(at.X, at.Y)).(color.RGBA)
}

// inPage turns a point of the page into one of the window.
func inPage(w *ui.Window, x, y int) image.Point { return w.Box(pageArea).Min.Add(image.Pt(x, y)) }

// asAgent runs a step in the selected thread's pane.
func asAgent[Argument any](step func(*browserpane.Page, context.Context, Argument) (browserpane.Effect, error)) func(context.Context, *core.App, Argument) (browserpane.Effect, error) {
	return func(ctx context.Context, app *core.App, argument Argument) (browserpane.Effect, error) {
		pane, err := ui.SelectedPane(app)
		if err != nil {
			return browserpane.Effect{}, err
		}
		page, err := pane.Guard().Drive(ctx, "an agent")
		if err != nil {
			return browserpane.Effect{}, err
		}
		defer page.Release()
		return step(page, ctx, argument)
	}
}

var (
	openAsAgent   = ui.InApp(asAgent((*browserpane.Page).Open))
	resizeAsAgent = ui.InApp(asAgent((*browserpane.Page).SetViewport))
)

// stepInPane performs a step in the browser of the latest thread, so that its requests are the pane's.
var stepInPane = ui.InApp(func(ctx context.Context, app *core.App, step journeys.Step) (bool, error) {
	pane, err := ui.PaneOf(app, app.Threads.List()[0].ID)
	if err != nil {
		return false, err
	}
	page, err := pane.Guard().Drive(ctx, "the test")
	if err != nil {
		return false, err
	}
	defer page.Release()
	step.Timeout = 60_000
	_, err = (&journeys.Performer{Page: page}).Perform(ctx, step)
	return true, err
})

var titlesInPanes = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (titles []string, _ error) {
	for _, w := range app.OpenWorkspaces() {
		if pane := w.OpenPane(); pane != nil && !pane.State().Loading {
			titles = append(titles, pane.State().Title)
		}
	}
	return titles, nil
})

func awaitTitleInPane(t *testing.T, w *ui.Window, title string) {
	t.Helper()
	pt.Await(t, "the browser shows "+title, func() bool { return slices.Contains(titlesInPanes.Call(w, struct{}{}), title) })
}

func startInFolder(t *testing.T, dir, line string) *process.Process {
	t.Helper()
	p, err := process.Start(process.Shell(dir, line))
	pt.Must(t, err)
	t.Cleanup(p.Stop)
	return p
}

func clickInPane(w *ui.Window, target ui.Target) {
	stepInPane.Call(w, journeys.Step{Action: journeys.Click, Target: target})
}

func fillInPane(w *ui.Window, label, value string) {
	stepInPane.Call(w, journeys.Step{Action: journeys.Fill, Target: ui.Target{Label: label}, Value: &value})
}

func commitAll(w *ui.Window, dir string) {
	w.Run("sh", "-c", `cd "$0" && git init -q && git add . && git -c user.name=T -c user.email=t@example.com commit -qm First`, dir)
}
