package pointing

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"porthole/app/devserver"
	"porthole/app/process"
	pt "porthole/app/project/projecttest"
	"porthole/browserpane"
	"porthole/browserpane/source"
)

// startVite serves a copy of one of the framework fixtures, which the test may edit.
func startVite(t *testing.T, app string) (dir, address string) {
	fixtures, err := filepath.Abs("../fixtures/frameworks")
	pt.Must(t, err)
	dir = pt.New(t, pt.Files{"package.json": `{"type": "module", "dependencies": {}}`, "node_modules/.keep": ""})
	pt.Must(t, os.CopyFS(filepath.Join(dir, "src"), os.DirFS(filepath.Join(fixtures, app, "src"))))
	for _, name := range []string{"index.html", "vite.config.js"} {
		content, err := os.ReadFile(filepath.Join(fixtures, app, name))
		pt.Must(t, err)
		pt.Write(t, dir, pt.Files{name: string(content)})
	}
	for _, from := range []string{filepath.Join(fixtures, app), fixtures} {
		packages, _ := filepath.Glob(filepath.Join(from, "node_modules", "[^.]*"))
		for _, each := range packages {
			// The app's own version of a package is there first, and stays.
			_ = os.Symlink(each, filepath.Join(dir, "node_modules", filepath.Base(each)))
		}
	}
	port := pt.FreePort(t)
	vite := exec.Command("node", "node_modules/vite/bin/vite.js", "--host", "127.0.0.1", "--strictPort", "--port", strconv.Itoa(port), "--logLevel", "error")
	vite.Dir, vite.Stderr = dir, os.Stderr
	running, err := process.Start(vite)
	pt.Must(t, err)
	t.Cleanup(func() { running.Stop() })
	address = fmt.Sprint("http://127.0.0.1:", port)
	pt.Must(t, devserver.Await(t.Context(), address, time.Minute))
	return dir, address
}

func (p *person) expectSources(dir string, want map[string]string) {
	p.t.Helper()
	for selector, place := range want {
		found := p.pickAt(p.centre(selector)).Source
		if got := found.Component + " " + strings.TrimPrefix(found.Place(), dir+"/"); got != place {
			p.t.Errorf("%s is at %q, want %q", selector, got, place)
		}
	}
}

func TestReactSources(t *testing.T) {
	for _, app := range []string{"react18", "react19"} {
		t.Run(app, func(t *testing.T) {
			dir, address := startVite(t, app)
			p := visit(t, address)
			shiftedBy := func(n int) map[string]string {
				at := func(component string, line int) string { return fmt.Sprintf("%s src/Cart.jsx:%d", component, line+n) }
				return map[string]string{"#pay": at("PayButton", 5), "#title": at("Cart", 23), "#slotted": at("Cart", 25), "#Oolong": at("Cart", 28)}
			}
			p.expectSources(dir, shiftedBy(0))

			p.click(p.centre("#pay"), 0)
			pt.Await(t, "the error", func() bool { errors, _ := p.pane.ConsoleErrors(0); return len(errors) > 0 })
			errors, _ := p.pane.ConsoleErrors(0)
			if stack := p.browser.Sources().Stack(t.Context(), errors[0].Stack); !strings.HasPrefix(stack, "at charge (src/Cart.jsx:12:") || !strings.Contains(stack, "(src/Cart.jsx:5:") {
				t.Errorf("the stack is\n%s", stack)
			}

			t.Log("lines stay right after a hot reload")
			code, err := os.ReadFile(filepath.Join(dir, "src/Cart.jsx"))
			pt.Must(t, err)
			p.read(`document.body.dataset.same = "yes"`)
			pt.Write(t, dir, pt.Files{"src/Cart.jsx": "console.debug(1);\nconsole.debug(2);\nconsole.debug(3);\n" + strings.Replace(string(code), "Your cart", "Your basket", 1)})
			p.await(`$("#title").textContent === "Your basket" && document.body.dataset.same`)
			p.expectSources(dir, shiftedBy(3))
		})
	}
}

func TestVueSources(t *testing.T) {
	dir, address := startVite(t, "vue")
	visit(t, address).expectSources(dir, map[string]string{"#title": "Cart src/Cart.vue", "#slotted": "Cart src/Cart.vue"})
}

func TestSvelteSources(t *testing.T) {
	dir, address := startVite(t, "svelte")
	p := visit(t, address)
	p.expectSources(dir, map[string]string{"#title": "Cart src/Cart.svelte:6", "#slotted": "Cart src/Cart.svelte:7"})

	t.Log("a pick's ref leads the tools to the same element and source")
	pick := p.pickAt(p.centre("#title"))
	page, err := p.pane.Guard().Drive(t.Context(), "test")
	pt.Must(t, err)
	var found source.Location
	onTarget := func(ctx context.Context, element browserpane.Element) { found = element.Source(ctx) }
	_, err = page.With(browserpane.StepOptions{OnTarget: onTarget}).Inspect(t.Context(), browserpane.Target{Ref: pick.Ref})
	if err != nil || found != pick.Source {
		t.Errorf("the tools found %+v, %v", found, err)
	}
}
