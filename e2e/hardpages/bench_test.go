package hardpages

import (
	"bytes"
	"cmp"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/browserpane/engine"
	"porthole/e2e/realapps"
)

// timesItself puts the time until the sign-in form is there in the page's title.
const timesItself = `<script>new MutationObserver((_, observer) => {
	if (!document.querySelector("[type=password]")) return
	observer.disconnect()
	document.title = performance.now() + Math.random() / 1000
}).observe(document, {subtree: true, childList: true})</script>`

// BenchmarkViteApp loads react-admin's starter from its dev server, in a pane and in a view that has no proxy, no
// scripts and nobody listening.
func BenchmarkViteApp(b *testing.B) {
	app, err := realapps.Start(b.Context(), "starter", "")
	if err != nil {
		b.Fatal(err)
	}
	defer app.Close()
	index := filepath.Join(app.Dir, "index.html")
	html, err := os.ReadFile(index)
	if err = cmp.Or(err, os.WriteFile(index, bytes.Replace(html, []byte("<body>"), []byte("<body>"+timesItself), 1), 0o644)); err != nil {
		b.Fatal(err)
	}
	titles := make(chan string, 100)
	session, err := browsertest.Engine(b).NewSession(engine.SessionOptions{Dir: b.TempDir()})
	if err != nil {
		b.Fatal(err)
	}
	defer session.Close()
	bare, _ := session.NewView(engine.ViewOptions{Observer: titleObserver{titles: titles}, Size: image.Pt(1280, 720)})
	defer bare.Close()
	var pane *browserpane.Pane
	pane, _ = browsertest.New(b).NewPane(browserpane.PaneOptions{OnChange: func(change browserpane.Change) {
		if change.Kind == browserpane.StateChanged {
			titles <- pane.State().Title
		}
	}})

	seen := map[string]bool{}
	took := func(load func(string)) float64 {
		load(app.Vite() + "/?" + strconv.Itoa(len(seen)) + "#/login")
		for timeout := time.After(time.Minute); ; {
			select {
			case title := <-titles:
				if ms, err := strconv.ParseFloat(title, 64); err == nil && !seen[title] {
					seen[title] = true
					<-time.After(time.Second) // the rest of its work is not billed to the next load
					return ms
				}
			case <-timeout:
				b.Fatal("the page never finished")
			}
		}
	}
	inPane := func(url string) { _ = pane.Navigate(url) }
	took(bare.Load) // Vite bundles the app's packages, and each cache fills
	took(inPane)
	var without, with []float64
	for b.Loop() {
		for range 3 {
			without, with = append(without, took(bare.Load)), append(with, took(inPane))
		}
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	b.ReportMetric(median(without), "bare-ms")
	b.ReportMetric(median(with), "pane-ms")
	b.ReportMetric(median(with)/median(without), "ratio")
}

type titleObserver struct {
	engine.NoObserver
	titles chan string
}

func (o titleObserver) StatusChanged(status engine.Status) { o.titles <- status.Title }
