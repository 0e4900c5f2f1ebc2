package hardpages

import (
	"image"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/browserpane/engine"
	"porthole/e2e/bench/site"
)

// BenchmarkCapture loads a page that makes 1,000 requests and logs 10,000 lines, in a pane and in a view that has no
// proxy, no scripts and nobody listening. The page times itself. A bare view behind a relay shows the least that any
// proxy costs.
func BenchmarkCapture(b *testing.B) {
	server := browsertest.ServeHandler(b, site.New())
	busy := server + "/busy?"
	titles := make(chan string, 100)
	bareView := func(proxy string) engine.View {
		session, err := browsertest.Engine(b).NewSession(engine.SessionOptions{Proxy: proxy})
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(session.Close)
		view, _ := session.NewView(engine.ViewOptions{Observer: titleObserver{titles: titles}, Size: image.Pt(1280, 720)})
		b.Cleanup(view.Close)
		return view
	}
	bare, relayed := bareView(""), bareView(relayTo(b, server))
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
	var without, behindRelay, with []float64
	for b.Loop() {
		for range 3 {
			without, behindRelay = append(without, took(bare.Load)), append(behindRelay, took(relayed.Load))
			with = append(with, took(func(url string) { _ = pane.Navigate(url) }))
		}
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	b.ReportMetric(median(without), "bare-ms")
	b.ReportMetric(median(with), "pane-ms")
	b.ReportMetric(median(with)/median(without), "ratio")
	b.ReportMetric(median(behindRelay)/median(without), "relay-ratio")
}

// relayTo returns the address of a proxy that copies bytes to and from one server, without reading them.
func relayTo(b *testing.B, server string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { listener.Close() })
	pass := func(to, from net.Conn) {
		defer to.Close()
		_, _ = io.Copy(to, from)
	}
	go func() {
		for {
			page, err := listener.Accept()
			if err != nil {
				return
			}
			if site, err := net.Dial("tcp", strings.TrimPrefix(server, "http://")); err == nil {
				go pass(site, page)
				go pass(page, site)
			}
		}
	}()
	return "http://" + listener.Addr().String()
}

type titleObserver struct {
	engine.NoObserver
	titles chan string
}

func (o titleObserver) StatusChanged(status engine.Status) { o.titles <- status.Title }
