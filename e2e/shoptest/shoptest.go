// Package shoptest gives a test its own copy of the example shop, on free ports. It needs `make assets`.
package shoptest

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/project"
	"porthole/app/project/example"
	pt "porthole/app/project/projecttest"
	"porthole/internal/process"
)

// The demo account.
const (
	Email    = "ann@shop.test"
	Password = "steep-4-minutes"
)

// An Edit replaces text in one of the shop's files.
type Edit struct{ File, Old, New string }

// Reversed returns the edit that undoes e.
func (e Edit) Reversed() Edit { return Edit{e.File, e.New, e.Old} }

// Ways to break the shop's API.
var (
	BreakDiscount = Edit{"api/coupon.go", `"SUMMER": 10`, `"SUMMER": 5`}                           // $19.00, not $18.00
	BreakCheckout = Edit{"api/checkout.go", "(email, delivery, total)", "(email, delivery, totl)"} // 500 from POST /api/checkout
	BreakSearch   = Edit{"api/search.go", "strings.ToLower(", "strings.ToUpper("}                  // "0 results"
)

// A Shop is a copy of the example, with its journeys and settings.
type Shop struct {
	Dir string
	URL string // http://localhost:PORT

	t             testing.TB
	form          example.Form
	port, apiPort int
	api, web      *process.Process
}

// Copy returns a shop that is not running, whose settings start the prebuilt server.
func Copy(t testing.TB) *Shop { return newShop(t, example.Prebuilt) }

// CopyDev returns a shop that is not running, whose settings start Vite and rebuild the API when it changes.
func CopyDev(t testing.TB) *Shop { return newShop(t, example.Source) }

// Start returns a running shop: the prebuilt server with its UI. It is much the quicker one.
func Start(t testing.TB) *Shop { return Copy(t).Start() }

// StartDev returns a shop running on Vite, with hot reload and source lines.
func StartDev(t testing.TB) *Shop { return CopyDev(t).Start() }

func newShop(t testing.TB, form example.Form) *Shop {
	t.Helper()
	s := &Shop{Dir: filepath.Join(t.TempDir(), "tea-shop"), t: t, form: form, port: pt.FreePort(t)}
	s.URL, s.apiPort = fmt.Sprint("http://localhost:", s.port), s.port
	pt.Must(t, example.Copy(s.Dir, form))
	t.Cleanup(s.Stop)
	config, err := project.Load(s.Dir)
	pt.Must(t, err)
	s.Apply(Edit{project.ConfigFile, config.Servers[0].URL, s.URL})
	if form == example.Source {
		for s.apiPort == s.port {
			s.apiPort = pt.FreePort(t)
		}
		s.Apply(Edit{project.ConfigFile, config.Servers[1].URL, fmt.Sprintf("http://localhost:%d/api/health", s.apiPort)})
		s.linkPackages()
	}
	return s
}

// linkPackages lends the workspace's packages one by one, so that Vite's cache stays in this copy.
func (s *Shop) linkPackages() {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	pt.Must(s.t, err)
	installed := filepath.Join(filepath.Dir(string(goMod)), "node_modules")
	entries, err := os.ReadDir(installed)
	pt.Must(s.t, err)
	pt.Must(s.t, os.Mkdir(filepath.Join(s.Dir, "node_modules"), 0o755))
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".vite") {
			pt.Must(s.t, os.Symlink(filepath.Join(installed, name), filepath.Join(s.Dir, "node_modules", name)))
		}
	}
}

// Apply makes the edits. Changes to the API show after [Shop.Rebuild].
func (s *Shop) Apply(edits ...Edit) {
	s.t.Helper()
	for _, e := range edits {
		pt.Write(s.t, s.Dir, pt.Files{e.File: s.Edited(e)})
	}
}

// Edited returns what the file would hold after the edit, for a scripted agent to write.
func (s *Shop) Edited(e Edit) string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.Dir, e.File))
	pt.Must(s.t, err)
	if !strings.Contains(string(content), e.Old) {
		s.t.Fatalf("%s does not contain %q", e.File, e.Old)
	}
	return strings.Replace(string(content), e.Old, e.New, 1)
}

// Start runs the shop, and returns once it answers.
func (s *Shop) Start() *Shop {
	s.t.Helper()
	if s.form == example.Source {
		s.web = s.run("exec node_modules/.bin/vite", s.port, "/")
	}
	s.Rebuild()
	return s
}

// Rebuild compiles the API if it has changed, and starts it again on the same port.
func (s *Shop) Rebuild() {
	s.t.Helper()
	if s.api != nil {
		s.api.Stop()
	}
	s.api = s.run("exec sh api/run.sh -ui", s.apiPort, "/api/health")
}

// Stop ends what Start started.
func (s *Shop) Stop() {
	for _, p := range []*process.Process{s.api, s.web} {
		if p != nil {
			p.Stop()
		}
	}
}

func (s *Shop) run(line string, port int, readyPath string) *process.Process {
	s.t.Helper()
	cmd := process.Shell(s.Dir, line)
	cmd.Env = append(cmd.Environ(), fmt.Sprint("PORT=", port), fmt.Sprint("PORT_API=", s.apiPort), "OTEL_EXPORTER_OTLP_ENDPOINT=")
	cmd.Stdout, cmd.Stderr = io.Discard, s.t.Output()
	p, err := process.Start(cmd)
	pt.Must(s.t, err)
	pt.Await(s.t, "the shop answers", func() bool {
		select {
		case <-p.Done():
			s.t.Fatalf("%s ended: %v", line, p.Wait())
		default:
		}
		response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d%s", port, readyPath))
		return err == nil && response.Body.Close() == nil
	})
	return p
}
