//go:build full

package playwright_test

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"porthole/browserpane/browsertest"
	"porthole/journeys/journeytest"
)

// runInPlaywright exports a journey and runs it. It returns Playwright's errors, which are none if it passed.
func runInPlaywright(t *testing.T, p journeytest.Project, app *journeytest.App, name string) string {
	t.Helper()
	source, err := export(t, p, name)
	if err != nil {
		t.Fatal(err)
	}
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	runner, _ := filepath.Abs("../../e2e/fixtures/playwright")
	config, err := os.ReadFile(filepath.Join(runner, "playwright.config.js"))
	if err != nil {
		t.Fatal(err)
	}
	p.File("playwright.config.mjs", string(config))
	p.File("journey.spec.ts", source)
	if err := os.Symlink(filepath.Join(runner, "node_modules"), filepath.Join(p.Dir(), "node_modules")); err != nil && !os.IsExist(err) {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "node", "node_modules/@playwright/test/cli.js", "test", "--timeout=120000")
	cmd.Dir, cmd.Stderr = p.Dir(), t.Output()
	cmd.Env = []string{
		"PATH=/usr/bin:/bin", "HOME=" + t.TempDir(), "CHROMIUM=" + chromium, "BASE_URL=" + app.URL, "NO_COLOR=1",
		"PORTHOLE_SECRET_PASSWORD=" + journeytest.Password, "PORTHOLE_SECRET_SEED=" + journeytest.Seed,
	}
	out, _ := cmd.Output() // a failed test is told from a failed run by the report
	var report struct {
		Stats  struct{ Expected, Unexpected int }
		Suites []struct {
			Specs []struct {
				Tests []struct {
					Results []struct{ Errors []struct{ Message string } }
				}
			}
		}
	}
	if err := json.Unmarshal(out, &report); err != nil || report.Stats.Expected+report.Stats.Unexpected != 1 {
		t.Fatalf("Playwright did not run the test:\n%s\n%s", out, source)
	}
	var messages []string
	for _, e := range report.Suites[0].Specs[0].Tests[0].Results[0].Errors {
		messages = append(messages, e.Message)
	}
	return strings.Join(messages, "\n")
}

func TestAnExportedJourneyPassesAndFailsAsTheJourneyDoes(t *testing.T) {
	t.Parallel()
	p, app := journeytest.NewProject(t), journeytest.StartApp(t)
	p.Tour()
	if failure := runInPlaywright(t, p, app, "tour"); failure != "" || app.Payments.Load() != 1 {
		t.Fatalf("%d payments; %s", app.Payments.Load(), failure)
	}
	app.Broken.Store(true)
	journeytest.WantText(t, runInPlaywright(t, p, app, "tour"), "toBeVisible", "total")

	p.Journey("crash", `{"action": "open", "url": "/"}`, `{"action": "click", "text": "Crash"}`, `{"action": "expect", "text": "Tea desk"}`)
	journeytest.WantText(t, runInPlaywright(t, p, app, "crash"), "missing is not defined")

	p.File(".elyra/journeys/old.json", `{"steps": [{"open": "http://localhost:1/"}, {"fill": {"text": "sear", "value": "mint"}},
		{"press": {"key": "Enter"}}, {"expect": {"selector": "#log", "text": "ched mi"}}]}`)
	if failure := runInPlaywright(t, p, app, "old"); failure != "" {
		t.Error(failure)
	}
}

func TestExportedChecksOfAddressesAndRequestsMeanTheSame(t *testing.T) {
	t.Parallel()
	p, app := journeytest.NewProject(t), journeytest.StartApp(t)
	p.Journey("part", `{"action": "open", "url": "/orders/41"}`, `{"action": "expect", "url": "ders/4", "request": "GET /orders/41"}`)
	if failure := runInPlaywright(t, p, app, "part"); failure != "" {
		t.Error(failure)
	}
	p.Journey("missing", `{"action": "open", "url": "/nowhere"}`, `{"action": "expect", "request": "GET /nowhere", "timeout": 500}`)
	journeytest.WantText(t, runInPlaywright(t, p, app, "missing"), "toBe")
}

func TestAnExportedCheckOfAbsenceLooksBack(t *testing.T) {
	t.Parallel()
	site := &journeytest.App{URL: browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/updates" {
			<-r.Context().Done()
		}
		browsertest.HTML(`<button onclick="note.textContent = 'Oops'; setTimeout(() => note.textContent = '', 200)">Bad</button>
			<button onclick="fetch('/updates', {method: 'POST'})">Good</button><p id=note>`)(w, r)
	}))}
	for button, want := range map[string]string{"Bad": "shown since the last input", "Good": ""} {
		p := journeytest.NewProject(t)
		p.JourneyWith("absent", `"background": ["POST /updates"],`, `{"action": "open", "url": "/"}`,
			`{"action": "click", "text": "`+button+`"}`, `{"action": "expect", "text": "Oops", "state": "absent"}`)
		if failure := runInPlaywright(t, p, site, "absent"); !strings.Contains(failure, want) || want == "" && failure != "" {
			t.Errorf("after %s: %s", button, failure)
		}
	}
}

func TestExportedMocksEmulationAndPositionsMeanTheSame(t *testing.T) {
	t.Parallel()
	p, app := journeytest.NewProject(t), journeytest.StartApp(t)
	app.Page("/device", `<p id=p></p><input aria-label=Note><div id=pad style="height: 99px" onmouseup="this.textContent = 'at ' + event.offsetX"></div>
		<script>fetch("/api/items", {method: "POST"}).then((r) => r.json(), () => ({error: "none"})).then((data) => navigator.geolocation.getCurrentPosition((at) =>
		p.textContent = [data.error, matchMedia("(prefers-color-scheme: dark)").matches, new Date().toLocaleDateString(), new Date().getHours(),
			at.coords.latitude, location.search.length > 3].join(" ")))</script>`)
	p.Journey("device", `{"action": "mock", "request": "POST /api/*", "with": {"status": 500, "body": {"error": "Down"}}}`,
		`{"action": "emulate", "with": {"colorScheme": "dark", "locale": "de-DE", "timezone": "Asia/Tokyo", "time": "2030-01-31T09:00", "location": "59.9,10.7"}}`,
		`{"action": "open", "url": "/device?k={{secret.PASSWORD}}", "value": "ann:pw"}`, `{"action": "expect", "text": "Down true 31.1.2030 9 59.9 true"}`,
		`{"action": "paste", "label": "Note", "value": "mint"}`, `{"action": "expect", "label": "Note", "value": "mint"}`,
		`{"action": "drag", "selector": "#pad", "x": 5, "y": 5, "to": {"selector": "#pad", "x": 70, "y": 5}}`, `{"action": "expect", "text": "at 70"}`,
		`{"action": "mock", "request": "POST /api/*", "with": {"fail": true}}`, `{"action": "reload"}`, `{"action": "expect", "text": "none true"}`)
	if failure := runInPlaywright(t, p, app, "device"); failure != "" {
		t.Error(failure)
	}
}
