package hardpages

import (
	"image"
	"slices"
	"strconv"
	"testing"
	"time"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/browserpane/engine"
	"porthole/browserpane/engine/enginetest"
	"porthole/e2e/bench/site"
)

// BenchmarkCapture loads a page that makes 1,000 requests and logs 10,000 lines, in a pane and in a view that has no
// proxy, no scripts and nobody listening. The page times itself.
func BenchmarkCapture(b *testing.B) {
	busy := browsertest.ServeHandler(b, site.New()) + "/busy?"
	titles := make(chan string, 100)
	session, err := browsertest.Engine(b).NewSession(engine.SessionOptions{})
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
		load(busy + strconv.Itoa(len(seen)))
		for timeout := time.After(time.Minute); ; {
			select {
			case title := <-titles:
				if ms, err := strconv.ParseFloat(title, 64); err == nil && !seen[title] {
					seen[title] = true
					return ms
				}
			case <-timeout:
				b.Fatal("the page never finished")
			}
		}
	}
	var without, with []float64
	for b.Loop() {
		for range 3 {
			without, with = append(without, took(bare.Load)), append(with, took(func(url string) { _ = pane.Navigate(url) }))
		}
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	b.ReportMetric(median(without), "bare-ms")
	b.ReportMetric(median(with), "pane-ms")
	b.ReportMetric(median(with)/median(without), "ratio")
}

type titleObserver struct {
	enginetest.Observer
	titles chan string
}

func (o titleObserver) StatusChanged(status engine.Status) { o.titles <- status.Title }
