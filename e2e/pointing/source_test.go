package pointing

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"porthole/app/project/devserver"
	pt "porthole/app/project/projecttest"
	"porthole/browserpane"
	"porthole/browserpane/source"
	"porthole/internal/process"
)

const fixtures = "../fixtures/frameworks"

// serve runs a dev server's script from dir, on a free port, and returns its address.
func serve(t *testing.T, dir string, command ...string) string {
	port := strconv.Itoa(pt.FreePort(t))
	server := exec.Command("node", append(command, "--port", port)...)
	server.Dir, server.Stderr = dir, os.Stderr
	server.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "NEXT_TELEMETRY_DISABLED=1"}
	running, err := process.Start(server)
	pt.Must(t, err)
	t.Cleanup(running.Stop)
	address := "http://127.0.0.1:" + port
	pt.Must(t, devserver.Await(t.Context(), address, 2*time.Minute))
	return address
}

// startVite serves a copy of a framework's fixture, which the test may edit. The packages in the folder versions, if
// one is named, come before the common ones.
func startVite(t *testing.T, framework, versions string) (dir, address string) {
	installed, err := filepath.Abs(fixtures)
	pt.Must(t, err)
	dir = pt.New(t, pt.Files{"package.json": `{"type": "module", "dependencies": {}}`, "node_modules/.keep": ""})
	pt.Must(t, os.CopyFS(dir, os.DirFS(filepath.Join(fixtures, framework))))
	entry, _ := fs.Glob(os.DirFS(dir), "src/main.*")
	pt.Write(t, dir, pt.Files{"index.html": `<!doctype html><title>Cart</title><div id="root"></div><script type="module" src="/` + entry[0] + `"></script>`})
	for _, from := range []string{filepath.Join(installed, versions), installed} {
		packages, _ := filepath.Glob(filepath.Join(from, "node_modules", "[^.]*"))
		for _, each := range packages {
			// This fails for a package that is there already, as it should.
			_ = os.Symlink(each, filepath.Join(dir, "node_modules", filepath.Base(each)))
		}
	}
	return dir, serve(t, dir, "node_modules/vite/bin/vite.js", "--host", "127.0.0.1", "--strictPort", "--logLevel", "error")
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

func (p *person) expectChain(dir, selector string, want ...string) {
	p.t.Helper()
	chain := strings.ReplaceAll(strings.Join(p.pickAt(p.centre(selector)).Chain.Lines(), "\n"), dir+"/", "")
	if chain != strings.Join(want, "\n") {
		p.t.Errorf("%s has the chain\n%s", selector, chain)
	}
}

// expectStack clicks a button that throws. The error's stack must begin with the first text, and hold the others.
func (p *person) expectStack(button string, texts ...string) {
	p.t.Helper()
	p.click(p.centre(button), 0)
	pt.Await(p.t, "the error", func() bool { errors, _ := p.pane.ConsoleErrors(0); return len(errors) > 0 })
	errors, _ := p.pane.ConsoleErrors(0)
	stack := p.browser.Sources().Stack(p.t.Context(), errors[0].Stack)
	if !strings.HasPrefix(stack, texts[0]) || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(stack, text) }) {
		p.t.Errorf("the stack of %s is\n%s", errors[0].Text, stack)
	}
}

// shifted moves a cart's code down three lines, and renames its title.
func shifted(code []byte) string {
	return "console.debug(1);\nconsole.debug(2);\nconsole.debug(3);\n" + strings.Replace(string(code), "Your cart", "Your basket", 1)
}

func TestReactSources(t *testing.T) {
	t.Parallel()
	for name, versions := range map[string]string{"18": "react18", "19": ""} {
		t.Run(name, func(t *testing.T) {
			dir, address := startVite(t, "react", versions)
			p := visit(t, address)
			shiftedBy := func(n int) map[string]string {
				at := func(component string, line int) string { return fmt.Sprintf("%s src/Cart.jsx:%d", component, line+n) }
				return map[string]string{"#pay": at("PayButton", 5), "#title": at("Cart", 23), "#slotted": at("Cart", 25), "#Oolong": at("Cart", 28)}
			}
			p.expectSources(dir, shiftedBy(0))

			t.Log("a wrapper's element is placed where the wrapper is used")
			p.expectSources(dir, map[string]string{"#keep": "Actions src/Actions.jsx:6", "#coupon": "Actions src/Actions.jsx:8"})
			p.expectChain(dir, "#empty", "<button> in Button, src/Button.jsx:3", "<Button> in Actions, src/Actions.jsx:7", "<Actions>, src/main.jsx:8")
			expectIn(t, p.pickAt(p.centre("#empty")), "nearest use first:\n  <Button> in Actions, ", "rendered by: <button> in Button, ")

			p.expectStack("#pay", "at charge (src/Cart.jsx:12:", "(src/Cart.jsx:5:")

			t.Log("lines stay right after a hot reload")
			code, err := os.ReadFile(filepath.Join(dir, "src/Cart.jsx"))
			pt.Must(t, err)
			p.read(`document.body.dataset.same = "yes"`)
			pt.Write(t, dir, pt.Files{"src/Cart.jsx": shifted(code)})
			p.await(`$("#title").textContent === "Your basket" && document.body.dataset.same`)
			p.expectSources(dir, shiftedBy(3))
		})
	}
}

func TestVueSources(t *testing.T) {
	t.Parallel()
	dir, address := startVite(t, "vue", "")
	p := visit(t, address)
	p.expectSources(dir, map[string]string{"#title": "Cart src/Cart.vue:8", "#slotted": "Cart src/Cart.vue:9", "button": "Cart src/Cart.vue:10"})
	p.expectChain(dir, "button + button", "<button> in TeaButton, src/TeaButton.vue:2", "<TeaButton> in Cart, src/Cart.vue:11")
}

func TestSvelteSources(t *testing.T) {
	t.Parallel()
	dir, address := startVite(t, "svelte", "")
	p := visit(t, address)
	p.expectSources(dir, map[string]string{"#title": "Cart src/Cart.svelte:7", "#slotted": "Cart src/Cart.svelte:8", "#empty": "Cart src/Cart.svelte:9"})
	p.expectChain(dir, "#empty", "<button> in Button, src/Button.svelte:5", "<Button> in Cart, src/Cart.svelte:9")

	t.Log("a pick's ref leads the tools to the same element and source")
	pick := p.pickAt(p.centre("#title"))
	page, err := p.pane.Guard().Drive(t.Context(), "test")
	pt.Must(t, err)
	var found source.Location
	onTarget := func(ctx context.Context, element browserpane.Element) { found = element.Source(ctx).Nearest() }
	_, err = page.With(browserpane.StepOptions{OnTarget: onTarget}).Inspect(t.Context(), browserpane.Target{Ref: pick.Ref})
	if err != nil || found != pick.Source {
		t.Errorf("the tools found %+v, %v", found, err)
	}
}
