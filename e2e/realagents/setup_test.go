//go:build full

package realagents

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"porthole/app/project/projecttest"
	"porthole/e2e/harness"
	"porthole/e2e/scripted"
)

// homeJourney tells Porthole where the site is, and leaves its fault for verify to find.
const homeJourney = `{"version": 1, "name": "Home", "origin": %q, "allowErrors": ["basketTotal"], "steps": [{"action": "open", "url": "/"}, {"action": "expect", "text": "Cart"}]}`

func TestAfterSetupWhatVerifyFindsComesBackWithoutTheApp(t *testing.T) {
	forEachProgram(t, func(t *testing.T, agent program) {
		dir, data := t.TempDir(), t.TempDir()
		site := httptest.NewServer(http.FileServer(http.Dir(dir)))
		t.Cleanup(site.Close)
		const page = `<!doctype html><title>Cart</title><h1>Cart</h1><p>One tea</p>`
		projecttest.Write(t, dir, projecttest.Files{"index.html": page, ".porthole/journeys/home.json": fmt.Sprintf(homeJourney, site.URL)})
		term := newBareTerminal(t, agent, dir, harness.WindowlessEnv(t, data))
		if out, err := term.cmd(t.Context(), "porthole", "setup", "--yes").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		term.Then(
			term.after(tool("browser_inbox", `{}`), "Change the cart"),
			func(request scripted.Request) scripted.Action {
				projecttest.Await(t, "the baseline has been taken", func() bool {
					taken, _ := filepath.Glob(filepath.Join(data, "verify/*/turns/baseline.*"))
					return len(taken) > 0
				})
				if err := os.WriteFile(filepath.Join(dir, "index.html"), []byte(page+"<script>basketTotal()</script>"), 0o644); err != nil {
					t.Error(err)
				}
				return term.after(say("Done."), "The inbox is empty")(request)
			},
			term.after(say("Fixed."), "fix 1 of 2", "compared the app with how it was", "basketTotal"),
			term.after(say("Fixed again."), "fix 2 of 2"),
		)
		if !term.promptUntil("Change the cart", "basketTotal") {
			t.Error("the person is not told that the page is still broken")
		}
	})
}
