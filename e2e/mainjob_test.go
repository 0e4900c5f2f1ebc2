package e2e

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/e2e/shoptest"
)

const (
	mainRequest = "Say on this button that paying is safe, then check that SUMMER still works."
	addTwoTeas  = `{"steps": [
		{"action": "click", "role": "button", "name": "Add to cart", "within": {"role": "article", "name": "Sencha"}},
		{"action": "click", "role": "button", "name": "Add to cart", "within": {"role": "article", "name": "Oolong"}},
		{"action": "fill", "label": "Coupon", "value": "SUMMER"},
		{"action": "click", "role": "button", "name": "Apply"}]}`
	readTotal   = `{"steps": [{"action": "extract", "testid": "total", "as": "total"}]}`
	saveTwoTeas = `{"name": "Two teas", "description": "Two teas and SUMMER come to $18.00.", "expect": ["$18.00"]}`
)

func openArguments(shop *shoptest.Shop) string { return `{"url": "` + shop.URL + `/"}` }

// pointAtPayButton opens the shop's cart and picks its Pay button with the real pointer. It returns the button's size.
func pointAtPayButton(w *ui.Window, shop *shoptest.Shop) image.Point {
	browseTo(w, shop.URL+"/cart")
	button := w.PageBox(ui.Button("Pay now"))
	w.Click(targetButton)
	w.Await(ui.Target{Text: "Click an element"})
	w.ClickAt(ui.Centre(button))
	w.Await(ui.Target{Selector: ".composer .chip", Text: "Pay now"})
	return button.Size()
}

// isPictureOf says whether images is one picture that has room for an element, and not much more.
func isPictureOf(images [][]byte, element image.Point) bool {
	if len(images) != 1 {
		return false
	}
	size, err := png.DecodeConfig(bytes.NewReader(images[0]))
	margin := image.Pt(size.Width, size.Height).Sub(element)
	return err == nil && margin.In(image.Rect(0, 0, 200, 200))
}

type replayed struct {
	Status  string
	Failure struct {
		Step    int
		Message string
	}
}

// runTwoTeas replays the saved journey with the release binary, which has no display to use.
func runTwoTeas(t *testing.T, w *ui.Window, shop *shoptest.Shop, wantExit int) replayed {
	t.Helper()
	cmd := w.Command(ui.Binary(t), "run", "two-teas", "--project", shop.Dir, "--json")
	cmd.Env = append(cmd.Environ(), "DISPLAY=")
	out, err := cmd.Output()
	var result struct{ Journeys []replayed }
	if json.Unmarshal(out, &result) != nil || len(result.Journeys) != 1 || cmd.ProcessState.ExitCode() != wantExit {
		t.Fatalf("porthole run: %v, want exit %d\n%s", err, wantExit, out)
	}
	return result.Journeys[0]
}

func TestMainJob(t *testing.T) {
	t.Parallel()
	shop := shoptest.StartDev(t)
	agent := scripted.NewAgent(t)
	w := ui.Open(t, ui.Options{Project: shop.Dir, Agent: agent, Dark: true})
	buttonSize := pointAtPayButton(w, shop)

	selector, reloaded := make(chan string, 1), make(chan struct{})
	edited := shop.Edited(shoptest.Edit{File: "src/Cart.tsx", Old: "      Pay now\n", New: "      Pay securely\n"})
	agent.Then(func(turn *scripted.Turn) {
		turn.Expect(mainRequest, "src/Cart.tsx")
		given := regexp.MustCompile(`(?im)^selector: (.+)$`).FindStringSubmatch(turn.Text)
		if given == nil || !isPictureOf(turn.Images, buttonSize) {
			turn.Fatalf("got %d images, and this text:\n%s", len(turn.Images), turn.Text)
			return
		}
		selector <- given[1]
		turn.Edit("src/Cart.tsx", edited)
		turn.Await(reloaded)
		turn.Tool("browser_open", openArguments(shop))
		turn.Tool("browser_act", addTwoTeas)
		if result := turn.Tool("browser_act", readTotal); !strings.Contains(result, "$18.00") {
			turn.Fatalf("the total: %s", result)
		}
		turn.Tool("journey_save", saveTwoTeas)
		turn.Say("The button now reads **Pay securely**. Two teas with `SUMMER` still come to $18.00, and I saved that as a journey.")
	})
	w.Send(mainRequest)
	w.See("Edited")
	w.PageBox(ui.Target{Selector: <-selector, Text: "Pay securely"})
	close(reloaded)
	w.Await(ui.Button("Don't allow"))
	w.Screenshot("main-job-asking")
	w.PageBox(ui.Target{TestID: "total", Text: "$0.00"})
	w.Click(ui.Button("Allow for this thread"))
	w.See("The agent may click and type on this page", "I saved that as a journey")
	w.AwaitIdle()
	w.Screenshot("main-job")
	w.CheckAccessibility()

	w.Click(ui.Role("tab", "Journeys"))
	w.Await(ui.Button("Replay Two teas"))
	w.Screenshot("main-job-context")
	w.Click(ui.Button("Replay Two teas"))
	// The first card is from the replay that saving made.
	w.Await(ui.Target{Text: "Journey passed: Two teas", Nth: new(1)})

	if got := runTwoTeas(t, w, shop, 0); got.Status != "passed" {
		t.Errorf("on the working shop: %+v", got)
	}
	file, err := os.ReadFile(filepath.Join(shop.Dir, ".porthole/journeys/two-teas.json"))
	projecttest.Must(t, err)
	var journey struct{ Steps []struct{ Action string } }
	projecttest.Must(t, json.Unmarshal(file, &journey))
	shop.Apply(shoptest.BreakDiscount)
	shop.Rebuild()
	got, last := runTwoTeas(t, w, shop, 1), len(journey.Steps)
	if got.Status != "failed" || got.Failure.Step != last || journey.Steps[last-1].Action != "expect" || !strings.Contains(got.Failure.Message, "$18.00") {
		t.Errorf("on the broken shop: %+v\n%s", got, file)
	}
}
