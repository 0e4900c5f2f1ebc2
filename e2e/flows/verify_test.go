package flows

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/journeys/journeytest"
	"porthole/journeys/verify"
)

const shopPage = `<!doctype html><html lang="en"><title>Tea</title><h1>Tea</h1><a href="/about.html">About</a>
<button onclick="total.textContent = 'Total $' + 6 * 3">Add</button><p id="total">Empty</p>`

// commitShop makes a repository of two pages, which Porthole serves.
func (s *shell) commitShop() {
	s.File("index.html", shopPage)
	s.File("about.html", `<!doctype html><html lang="en"><title>About</title><h1>About</h1>`)
	s.File(".porthole/config.json", fmt.Sprintf(`{"servers": [{"name": "web", "command": "php -S localhost:$PORT", "url": "http://localhost:%d"}]}`, projecttest.FreePort(s.t)))
	out, err := s.command("sh", "-c", "git init -q && git add -A && git -c user.name=a -c user.email=a@localhost commit -qm Start").CombinedOutput()
	if err != nil {
		s.t.Fatalf("%v: %s", err, out)
	}
}

func (s *shell) verify(status int, args ...string) (result verify.Result) {
	s.t.Helper()
	stdout, _ := s.porthole(status, append([]string{"verify", "--json"}, args...)...)
	projecttest.Must(s.t, json.Unmarshal([]byte(stdout), &result))
	return result
}

func TestWhatWasDoneInAShellIsVerified(t *testing.T) {
	t.Parallel()
	s, app := newShell(t), journeytest.StartApp(t)
	base := "--base-url=" + app.URL
	app.Page("/cart", `<h1>Cart</h1><button onclick="fetch('/total').then(r => r.text()).then(t => sum.textContent = t)">Sum up</button><p id="sum">`)
	if result := s.verify(2, base); result.Verdict != verify.Unknown {
		t.Errorf("without a baseline: %+v", result)
	}
	t.Cleanup(func() { _ = s.command(ui.Binary(t), "browser", "--headless", "close").Run() })
	s.porthole(0, "browser", "--headless", "--access=full", "act", fmt.Sprintf(`[{"action": "open", "url": "%s/cart"}, {"action": "click", "name": "Sum up"}]`, app.URL))
	s.porthole(0, "browser", "--headless", "close")
	s.porthole(0, "verify", "--baseline", base)

	app.Broken.Store(true)
	result := s.verify(0, base)
	if result.Verdict != verify.Changed || result.Walked.Flows != 1 {
		t.Fatalf("got %+v", result)
	}
	want(t, result.Findings[0].Message, `/cart, after Sum up: "$18" is now "$18.50"`)

	listed, _ := s.porthole(0, "flow", "list")
	id, name, _ := strings.Cut(strings.TrimSpace(listed), "  ")
	want(t, name, "/cart › Sum up")
	s.porthole(0, "flow", "save", id, "--name=Sum", "--expect=$18.50")
	want(t, s.statuses(0, base), "Sum passed 0 map[]")
	s.porthole(0, "flow", "forget", id)
	listed, _ = s.porthole(0, "flow", "list")
	want(t, listed, "")
}

func TestVerifyAgainstACommitWritesItsReports(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.commitShop()
	s.File("about.html", `<!doctype html><html lang="en"><title>About</title><h1>About</h1><script>brew()</script>`)
	result := s.verify(1, "--against=HEAD", "--markdown=out/summary.md", "--report=out")
	if len(result.Findings) != 1 || result.Findings[0].Kind != "exception" || result.Walked.Pages != 2 {
		t.Fatalf("got %+v", result)
	}
	journeytest.WantText(t, read(t, s.Project, "out/summary.md"), "1 broken on 2 pages", "brew")
	if pictures := strings.Count(read(t, s.Project, "out/index.html"), "data:image/png"); pictures != 2 {
		t.Errorf("the report has %d pictures, not one before and one after", pictures)
	}
	if out, err := s.command("git", "worktree", "list").Output(); err != nil || strings.Count(string(out), "\n") != 1 {
		t.Errorf("a worktree is left: %s %v", out, err)
	}
}
