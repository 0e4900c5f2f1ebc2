package chromium

import (
	"context"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/profiler"
	js "github.com/chromedp/cdproto/runtime"

	"porthole/browserpane/engine"
)

// The counts live in the page's process, and outlast its documents. A page that moves to another site gets another
// process, so they are collected before each navigation that Porthole starts. One that the page starts is too sudden.
type coverage struct {
	covering  atomic.Bool
	collected []engine.ScriptCoverage
	// isolate names the process of the last document. uncollected is set if that may hold counts.
	isolate     string
	uncollected bool
	// lost is also set by a popup, which may have a process of its own.
	lost bool
}

var _ engine.Coverer = (*view)(nil)

func (v *view) Covering() bool { return v.covering.Load() }

func (v *view) StartCoverage() {
	v.covering.Store(true)
	v.do(func() {
		tell(v.endpoint, profiler.Enable, cdp.Empty{})
		tell(v.endpoint, profiler.StartPreciseCoverage, profiler.StartPreciseCoverageParams{CallCount: new(true), Detailed: new(true)})
	})
}

// noteProcess is called with each new document.
func (v *view) noteProcess() {
	if !v.Covering() {
		return
	}
	uncollected := v.uncollected
	v.uncollected = v.status.URL != blank
	ask(v.endpoint, js.GetIsolateID, cdp.Empty{}, func(isolate js.GetIsolateIDResult, _ error) {
		v.lost, v.isolate = v.lost || uncollected && isolate.ID != v.isolate, isolate.ID
	})
}

func (v *view) collectCoverage(then func()) {
	if !v.uncollected {
		then()
		return
	}
	askDocument(v, profiler.TakePreciseCoverage, fixed(cdp.Empty{}), func(taken profiler.TakePreciseCoverageResult, err error) {
		v.uncollected = err != nil
		for _, script := range taken.Result {
			if strings.HasPrefix(script.URL, "http") {
				v.collected = append(v.collected, engine.ScriptCoverage{URL: script.URL, Spans: spans(script)})
			}
		}
		then()
	})
}

func spans(script *profiler.ScriptCoverage) (all []engine.Span) {
	for n, function := range script.Functions {
		for i, r := range function.Ranges {
			topLevel := n == 0 && i == 0 && r.StartOffset == 0 && function.FunctionName == ""
			all = append(all, engine.Span{
				Start: int(r.StartOffset), End: int(r.EndOffset), Count: int(r.Count), Unsure: r.Count > 0 && !function.IsBlockCoverage,
				Function: i == 0 && !topLevel, TopLevel: topLevel,
			})
		}
	}
	return all
}

func (v *view) TakeCoverage(ctx context.Context) (scripts []engine.ScriptCoverage, whole bool) {
	type taken struct {
		scripts []engine.ScriptCoverage
		whole   bool
	}
	result, _ := await(ctx, v.endpoint.conn, func(done func(taken, error)) { // without an answer, it is not whole
		v.enqueue(func() {
			v.collectCoverage(func() {
				done(taken{v.collected, !v.lost && !v.uncollected}, nil)
				v.collected, v.lost = nil, false
			})
		})
	})
	return result.scripts, result.whole
}
