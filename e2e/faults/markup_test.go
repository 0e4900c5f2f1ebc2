package faults

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
)

func TestMarkupStaysTextAndTheWindowLoadsNothing(t *testing.T) {
	t.Parallel()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the window loaded %s", r.URL)
	}))
	defer elsewhere.Close()
	marked := func(word string) string { return "<marquee>" + word + "</marquee>" }
	site := startSite(t)
	site.Page("/marked", fmt.Sprintf(`<script>document.title = %q; console.error(%q)</script><button onclick="alert('%s')">Go</button>`,
		marked("title"), marked("console"), marked("dialog")))
	project := pt.New(t, pt.Files{".porthole/journeys/marked.json": fmt.Sprintf(
		`{"version": 1, "name": %q, "steps": [{"action": "open", "url": "%s/echo"}, {"action": "expect", "text": %q, "timeout": 1}]}`,
		marked("journey"), site.URL, marked("step"))})
	w := ui.Open(t, ui.Options{Project: project, Agent: scripted.NewAgent(t, func(turn *scripted.Turn) {
		turn.Tool("browser_open", opening(site.URL+"/marked"))
		turn.Start(marked("tool"))
		turn.Say(fmt.Sprintf("%s ![picture](%s/markdown) <img src=%[2]s/html> [link](javascript:alert(1))", marked("reply"), elsewhere.URL))
	})})
	wantText := func(words ...string) {
		t.Helper()
		for _, word := range words {
			w.Await(ui.Target{Text: marked(word), Match: "substring"})
		}
		if found := w.Script(`return document.querySelector("marquee, a[href^=javascript], img[src^=http]")?.outerHTML`); found != "" {
			t.Errorf("the window holds %s", found)
		}
	}

	w.Send(marked("message"))
	wantText("message", "reply", "tool")
	w.AwaitIdle()
	w.Click(ui.Role("tab", "Browser"))
	w.Click(ui.Button("Browser menu"))
	w.Click(ui.Role("menuitem", "New tab"))
	wantText("title")
	w.Click(ui.Text(marked("title")))
	w.Click(ui.Target{Role: "button", Name: "Console", Match: "substring"})
	wantText("console")
	w.ClickAt(ui.Centre(w.PageBox(ui.Button("Go"))))
	wantText("dialog")
	w.Click(ui.Button("OK"))
	w.Click(ui.Role("tab", "Journeys"))
	w.Click(ui.Button("Replay " + marked("journey")))
	wantText("journey", "step")

	t.Log("the content security policy would stop what slipped through")
	refused := w.Script(fmt.Sprintf(`
		const refused = new Set();
		document.body.insertAdjacentHTML("beforeend", '<img src="%s/image" onerror="void 0"><iframe src="%[1]s/frame"></iframe>');
		await new Promise((done) => addEventListener("securitypolicyviolation", (event) => {
			if (refused.add(event.effectiveDirective).size === 3) done();
		}));
		return [...refused].sort()`, elsewhere.URL))
	if refused != "frame-src,img-src,script-src-attr" {
		t.Errorf("the policy refused only %s", refused)
	}
}
