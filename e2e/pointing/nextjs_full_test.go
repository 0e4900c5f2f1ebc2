//go:build full

package pointing

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	pt "porthole/app/project/projecttest"
)

func TestNextSources(t *testing.T) {
	t.Parallel()
	dir := pt.New(t, nil)
	// Turbopack follows no link out of the project, so the packages are copied too.
	pt.Must(t, exec.Command("cp", "-R", "--reflink=auto", fixtures+"/nextjs/.", dir).Run())
	p := visit(t, serve(t, dir, "--require", dir+"/offline.cjs", "node_modules/next/dist/bin/next", "dev", "--hostname", "127.0.0.1"))
	p.await(`$("next-route-announcer")`) // Next.js adds it once it has hydrated the page
	p.expectSources(dir, map[string]string{
		"#banner": "Layout app/layout.jsx:5", "#title": "Cart app/page.jsx:9", "h2": "Card app/Card.jsx:4",
		"h2 + p": "Cart app/page.jsx:11", "p + p": "Cart app/page.jsx:12", "a": "Cart app/page.jsx:15",
		"#pay": "PayButton app/PayButton.jsx:5", "main": "Cart app/page.jsx:8", "address": "Cart app/page.jsx:17",
	})

	t.Log("lines stay right after a hot reload, and after a navigation without a load")
	p.read(`document.body.dataset.same = "yes"`)
	code, err := os.ReadFile(filepath.Join(dir, "app/page.jsx"))
	pt.Must(t, err)
	pt.Write(t, dir, pt.Files{"app/page.jsx": shifted(code)})
	p.await(`$("#title").textContent === "Your basket" && document.body.dataset.same`)
	p.expectSources(dir, map[string]string{
		"#title": "Cart app/page.jsx:12", "p + p": "Cart app/page.jsx:15", "a": "Cart app/page.jsx:18",
		"main": "Cart app/page.jsx:11", "address": "Cart app/page.jsx:20",
	})
	p.expectStack("#pay", "at charge ("+dir+"/app/PayButton.jsx:12:")
	p.click(p.centre("a"), 0)
	p.await(`$("#tea") && document.body.dataset.same`)
	p.expectSources(dir, map[string]string{"#tea": "Tea app/teas/[name]/page.jsx:3"})
}
