package hardpages

import (
	"fmt"
	"strings"
	"testing"

	"porthole/browserpane/browsertest"
)

func TestAnErrorThatThePageHandlesIsNotUncaught(t *testing.T) {
	t.Parallel()
	const (
		handles  = `onerror = () => true; addEventListener("unhandledrejection", (e) => e.preventDefault());`
		reports  = `addEventListener("error", (e) => { console.error("seen"); e.stopImmediatePropagation() });`
		redirect = `Object.assign(new Error("go"), {digest: "NEXT_REDIRECT;push;/done;307;"})`
	)
	type row struct{ listeners, click, want string }
	each(t, map[string]row{
		"an exception":    {handles, `throw new Error("no")`, "false Handled by the page: Error: no"},
		"a rejection":     {handles, `Promise.reject("no")`, "false Handled by the page: no"},
		"a mistake":       {handles, `throw new TypeError("no")`, "true TypeError: no"},
		"a late mistake":  {handles, `Promise.reject(new RangeError("no"))`, "true Unhandled rejection: RangeError: no"},
		"a redirect":      {handles, `Promise.reject(` + redirect + `)`, ""},
		"a lost redirect": {"", `Promise.reject(` + redirect + `)`, "true Unhandled rejection: Error: go"},
		"only reported":   {reports, `throw new Error("no")`, "false seen|true Error: no"},
		"before a log":    {"", `reportError(new Error("no")); console.log("later")`, "true Error: no|false later"},
		"before leaving":  {`onerror = () => { location = "/next" };`, `throw new Error("no")`, "true Error: no"},
		"in a frame":      {"", `frames[0].eval('setTimeout(() => { throw new Error("no") })')`, "true Error: no"},
	}, func(t *testing.T, c row) {
		p := open(t, `<script>`+c.listeners+` function go() { `+c.click+` }</script><button onclick="go()">Go</button><iframe src="/next"></iframe>`,
			routes{"/next": browsertest.HTML("Next")})
		p.do(`click text:"Go"`)
		var lines []string
		for _, entry := range p.Page.Console(p.since) {
			lines = append(lines, fmt.Sprint(entry.Uncaught, " ", entry.Text))
		}
		if got := strings.Join(lines, "|"); got != c.want {
			t.Errorf("the console has %q, want %q", got, c.want)
		}
	})
}
