package pictures_test

import (
	"image"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"porthole/app/afterturn/pictures"
	"porthole/app/project/devserver"
	pt "porthole/app/project/projecttest"
	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/internal/process"
	"porthole/journeys"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// The square is far down the page, in an inner scroller, and gets its colour from a request.
const page = `<body style="margin: 0; height: 3000px">
	<div style="position: absolute; top: 1000px; width: 400px; height: 200px; overflow: hidden" id="inner">
		<div style="height: 900px; padding-top: 520px"><div id="square" style="margin-left: 30px; width: 40px; height: 40px"></div></div>
	</div>
	<form method="post" style="position: fixed; top: 300px"><input aria-label="Note"><button>Send</button>
		<button type="button" onclick="modal.showModal()">Ask</button>
		<button type="button" onclick="window.onbeforeunload = (event) => event.preventDefault()">Guard</button>
		<button type="button" onclick="window.scrollTo(0, 900); inner.scrollTop = 500">Down</button>
		<button type="button" onclick="window.scrollTo(0, 5)">Up</button>
	</form><dialog id="modal">Sure?</dialog>
	<script>history.scrollRestoration = "manual"; fetch("/poll?" + Math.random()); fetch("/colour").then((r) => r.text()).then((c) => square.style.background = c)</script>`

var square = pictures.Region{X: 30, Y: 120, Width: 40, Height: 40}

type fixture struct {
	t            *testing.T
	dir, address string
	pair         *pictures.Pair
	pane         *browserpane.Pane
	loads        atomic.Int32
}

func setUp(t *testing.T) *fixture {
	f := &fixture{t: t, dir: pt.New(t, pt.Files{"colour": "red"})}
	f.address = browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/poll":
			<-r.Context().Done()
		case "/colour":
			colour, _ := os.ReadFile(filepath.Join(f.dir, "colour"))
			_, _ = w.Write(colour)
		case "/":
			if r.Method != http.MethodHead {
				f.loads.Add(1)
			}
			browsertest.HTML(page)(w, r)
		default:
			browsertest.HTML("Elsewhere")(w, r)
		}
	})) + "/"
	browser := browsertest.New(t)
	f.pair = &pictures.Pair{Dir: f.dir, Servers: devserver.New(devserver.Options{}), Browser: browser, Save: func(picture image.Image) (string, error) {
		return picture.Bounds().String(), nil
	}}
	var err error
	f.pane, err = browser.NewPane(browserpane.PaneOptions{})
	pt.Must(t, err)
	f.pane.Show(image.Rect(0, 0, 600, 400))
	f.pane.Hide()
	f.run("open " + f.address)
	f.run("Down")
	return f
}

// run opens an address, fills in the note or clicks a button. It returns the window's scroll position.
func (f *fixture) run(step string) string {
	f.t.Helper()
	ctx := f.t.Context()
	page, err := f.pane.Guard().Drive(ctx, "test")
	pt.Must(f.t, err)
	defer page.Release()
	if address, ok := strings.CutPrefix(step, "open "); ok {
		_, err = page.Open(ctx, address)
	} else if step != "" {
		_, err = (&journeys.Performer{Page: page}).Perform(ctx, stepFor(step))
	}
	pt.Must(f.t, err)
	position, _, err := page.Eval(ctx, "scrollY")
	pt.Must(f.t, err)
	return position
}

func stepFor(name string) journeys.Step {
	if name == "Note" {
		return journeys.Step{Action: "fill", Target: browserpane.Target{Label: name}, Value: new("unsent")}
	}
	return journeys.Step{Action: "click", Target: browserpane.Target{Role: "button", Name: name}}
}

func (f *fixture) turn(meanwhile func()) pictures.Comparison {
	f.t.Helper()
	f.pair.Before(f.t.Context(), f.pane)
	meanwhile()
	comparison, ok := f.pair.After(f.t.Context())
	if !ok {
		f.t.Fatal("no comparison")
	}
	return comparison
}

func (f *fixture) paint(colour string) { pt.Write(f.t, f.dir, pt.Files{"colour": colour}) }

func (f *fixture) expectSquare(c pictures.Comparison) {
	f.t.Helper()
	if len(c.Regions) != 1 || c.Regions[0] != square || c.Width != 600 || c.Height != 400 {
		f.t.Errorf("got %+v, want only %+v changed", c, square)
	}
}

func TestTheSecondPictureIsOfTheSamePlace(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	if c := f.turn(func() {}); len(c.Regions) > 0 || c.Problem+c.Note+c.Before != "" || f.loads.Load() != 2 {
		t.Errorf("without a change: %+v after %d loads", c, f.loads.Load())
	}

	t.Log("the person scrolls and resizes during the turn, and keeps both")
	f.expectSquare(f.turn(func() {
		f.paint("blue")
		f.run("Up")
		f.pane.Show(image.Rect(0, 0, 500, 350))
	}))
	if position, size := f.run(""), f.pane.State().Viewport; position != "5" || size != (image.Point{}) {
		t.Errorf("the page was left at %s and %v", position, size)
	}

	t.Log("the person goes elsewhere, and stays there")
	f.pane.Show(image.Rect(0, 0, 600, 400))
	f.run("Down")
	c := f.turn(func() {
		f.paint("green")
		f.run("open " + f.address + "elsewhere")
	})
	f.expectSquare(c)
	if shown := f.pane.State().URL; shown != f.address+"elsewhere" {
		t.Errorf("the pane shows %s", shown)
	}
	if c.Difference != "(0,0)-(600,400)" {
		t.Errorf("the difference was saved as %q", c.Difference)
	}
}

func TestTheSecondPictureWaitsForARebuild(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.expectSquare(f.turn(func() {
		build := exec.Command("node", "-e", `while (performance.now() < 1500); fs.writeFileSync("colour", "blue")`)
		build.Dir = f.dir
		running, err := process.Start(build)
		pt.Must(t, err)
		t.Cleanup(func() { running.Stop() })
	}))
}

func TestAPageWithSomethingToLoseIsNotReloaded(t *testing.T) {
	t.Parallel()
	for step, why := range map[string]string{"Note": "unsent input", "Ask": "open dialog", "Send": "POST", "Guard": "asks before it is left"} {
		t.Run(step, func(t *testing.T) {
			f := setUp(t)
			f.run(step)
			loads := f.loads.Load()
			if c := f.turn(func() { f.paint("blue") }); !strings.Contains(c.Note, why) || f.loads.Load() != loads {
				t.Errorf("got %+v after %d more loads", c, f.loads.Load()-loads)
			}
			if state := f.pane.State(); state.Dialog != nil || state.Loading {
				t.Errorf("the page is left as %+v", state)
			}
		})
	}
}
