// Package hardpages tests the one executor, in real WebKit, on the kinds of page where browser tools go wrong.
package hardpages

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/browserpane/outline"
	"porthole/journeys"
)

func TestMain(m *testing.M) { browsertest.Main(m, closePanes) }

// Tests use each other's panes again, since a clean start is much faster than a new process.
var panes struct {
	sync.Mutex
	idle     []*browserpane.Pane
	browsers []*browserpane.Browser
}

func closePanes() {
	for _, browser := range panes.browsers {
		browser.Close()
	}
}

// borrowPane returns a pane that is the test's alone until it ends.
func borrowPane(t *testing.T) (pane *browserpane.Pane) {
	panes.Lock()
	defer panes.Unlock()
	if len(panes.idle) > 0 {
		pane, panes.idle = panes.idle[0], panes.idle[1:]
	} else {
		options := browsertest.Options(t)
		options.DownloadDir = ""
		browser, err := browserpane.New(browsertest.Engine(t), options)
		must(t, err)
		panes.browsers = append(panes.browsers, browser)
		pane, err = browser.NewPane(browserpane.PaneOptions{Profile: browserpane.PrivateProfile})
		must(t, err)
	}
	t.Cleanup(func() {
		panes.Lock()
		defer panes.Unlock()
		if !t.Failed() {
			panes.idle = append(panes.idle, pane)
		}
	})
	return pane
}

type page struct {
	*testing.T
	journeys.Performer
	pane *browserpane.Pane
	// since is where the pane's history stood when the test began.
	since int
}

func blank(t *testing.T) *page {
	t.Helper()
	pane := borrowPane(t)
	driven, err := pane.Guard().Drive(t.Context(), "test")
	must(t, err)
	t.Cleanup(driven.Release)
	must(t, driven.Reset(t.Context()))
	return &page{T: t, Performer: journeys.Performer{Page: driven, ProjectDir: t.TempDir()}, pane: pane, since: driven.Seq()}
}

type routes map[string]http.HandlerFunc

// Pages tell what happened to them with say, which adds to the text of the element #state.
const prelude = `<meta charset=utf-8><script>
let said = []
function say(text) { said[said.length] = text; top.state.textContent = said.join(" ") }
</script>`

const stateLine = `<p id=state data-testid=state style="position:fixed;right:0;bottom:0;margin:0;pointer-events:none">-</p>`

func serve(t *testing.T, html string, more ...routes) string {
	mux := http.NewServeMux()
	mux.Handle("/{$}", browsertest.HTML(prelude+"<body>"+stateLine+html))
	for _, each := range more {
		for pattern, handler := range each {
			mux.Handle(pattern, handler)
		}
	}
	return browsertest.ServeHandler(t, mux)
}

func open(t *testing.T, html string, more ...routes) *page {
	t.Helper()
	return visit(t, serve(t, html, more...), "/")
}

func visit(t *testing.T, origin, path string) *page {
	t.Helper()
	p := blank(t)
	p.BaseURL = origin
	p.do(`open url:` + quote(path))
	return p
}

const libraries = "../fixtures/hardpages/dist"

// library opens a page of the fixture app, which is built on the real libraries.
func library(t *testing.T, name string) *page {
	t.Helper()
	if _, err := os.Stat(libraries); err != nil {
		t.Fatal("the fixture app is not built; run make test: ", err)
	}
	return visit(t, browsertest.ServeHandler(t, http.FileServer(http.Dir(libraries))), "/?page="+name)
}

func quote(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

var bareKey = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\b\w+:`)

// parse reads a step written as its action and then its fields, such as `click role:"button", nth:1`.
func parse(t *testing.T, text string) journeys.Step {
	t.Helper()
	action, fields, _ := strings.Cut(text, " ")
	fields = bareKey.ReplaceAllStringFunc(fields, func(token string) string {
		if token[0] == '"' {
			return token
		}
		return `"` + strings.TrimSuffix(token, ":") + `":`
	})
	step := journeys.Step{Action: journeys.Action(action)}
	decoder := json.NewDecoder(strings.NewReader("{" + fields + "}"))
	decoder.DisallowUnknownFields()
	must(t, decoder.Decode(&step))
	return step
}

// do performs steps, which must work, and returns the last one's outcome.
func (p *page) do(steps ...string) (outcome journeys.Outcome) {
	p.Helper()
	for _, text := range steps {
		var err error
		if outcome, err = p.Perform(p.Context(), parse(p.T, text)); err != nil {
			snapshot := ""
			if o, err := p.Page.Outline(p.Context(), browserpane.Target{}); err == nil {
				snapshot, _ = o.Render("", 1)
			}
			p.Fatalf("%s: %v\n%.1500s", text, err, snapshot)
		}
	}
	return outcome
}

// fails performs a step whose error must have each of some texts.
func (p *page) fails(text string, wants ...string) {
	p.Helper()
	_, err := p.Perform(p.Context(), parse(p.T, text))
	if err == nil {
		p.Fatalf("%s: it worked", text)
	}
	p.contains(err.Error(), wants...)
}

// state checks what the page has said by now. It reads the DOM at once, so it fails if a step returned too early.
func (p *page) state(want string) {
	p.Helper()
	if got := p.eval(`document.querySelector("[data-testid=state]").textContent`); got != want {
		p.Errorf("the page says %q, want %q", got, want)
	}
}

func (p *page) eval(source string) string {
	p.Helper()
	text, _, err := p.Page.Eval(p.Context(), source)
	must(p.T, err)
	return text
}

func (p *page) outline() *outline.Outline {
	p.Helper()
	o, err := p.Page.Outline(p.Context(), browserpane.Target{})
	must(p.T, err)
	return o
}

func (p *page) snapshot() string {
	p.Helper()
	text, err := p.outline().Render("", 1)
	must(p.T, err)
	return text
}

// refs lists the refs of the lines that start with some text.
func (p *page) refs(start string) []string {
	p.Helper()
	var refs []string
	for _, line := range p.outline().Lines {
		if strings.HasPrefix(line.String(), start) && line.Ref != "" {
			refs = append(refs, line.Ref)
		}
	}
	if len(refs) == 0 {
		p.Fatalf("no ref for %s in\n%s", start, p.snapshot())
	}
	return refs
}

func (p *page) ref(start string) string { return "ref:" + quote(p.refs(start)[0]) }

func (p *page) contains(text string, wants ...string) {
	p.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			p.Errorf("%q is not in\n%.3000s", want, text)
		}
	}
}

func (p *page) lacks(text string, unwanted ...string) {
	p.Helper()
	for _, each := range unwanted {
		if strings.Contains(text, each) {
			p.Errorf("%q is in\n%.3000s", each, text)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// each runs a subtest for each entry of a table, in a fixed order.
func each[T any](t *testing.T, table map[string]T, test func(*testing.T, T)) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		t.Run(name, func(t *testing.T) { test(t, table[name]) })
	}
}
