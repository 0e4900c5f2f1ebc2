package hardpages

import (
	"strings"
	"testing"

	"porthole/browserpane/browsertest"
)

const laterPage = `<p id=result></p><input aria-label=Name><button onclick="setTimeout(() => result.textContent = 'Done', 200)">Go</button>
	<button onclick="afterClick()">Throw</button><script>whileLoading()</script>`

// In each case the page takes over a window that had a document before.
func TestASecondDocumentInAWindowIsStillHeard(t *testing.T) {
	t.Parallel()
	html := `<script>const html = ` + strings.ReplaceAll(quote(laterPage), "</", `<\/`) + `
		const rewrite = (d) => { d.open(); d.writeln(html); d.close() }
		const addFrame = (src = "") => document.body.appendChild(Object.assign(document.createElement("iframe"), src && {src})).contentDocument
	</script><iframe></iframe>`
	each(t, map[string]string{
		"opened":               `rewrite(document)`,
		"written late":         `setTimeout(() => { document.write(html); document.close() })`,
		"a written frame":      `rewrite(frames[0].document)`,
		"a new written frame":  `rewrite(addFrame())`,
		"a frame that is used": `addFrame('/later').title`,
		"a popup":              `window.open('/later')`,
		"a written popup":      `rewrite(window.open('').document)`,
		"a popup written late": `setTimeout(rewrite, 100, window.open('').document)`,
	}, func(t *testing.T, script string) {
		p := open(t, html+`<button onclick="`+script+`">Start</button>`, routes{"/later": browsertest.HTML(laterPage)})
		p.do(`click text:"Start"`, `fill label:"Name", value:"Ann"`, `click text:"Go"`)
		p.contains(p.snapshot(), "Done", "Ann")
		p.do(`click text:"Throw"`)
		var thrown string
		for _, entry := range p.Page.Console(p.since) {
			thrown += entry.Text + "\n"
		}
		if strings.Count(thrown, "whileLoading") != 1 || strings.Count(thrown, "afterClick") != 1 {
			t.Errorf("the console has\n%s", thrown)
		}
	})
}
