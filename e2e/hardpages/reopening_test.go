package hardpages

import (
	"fmt"
	"strings"
	"testing"
)

func TestADocumentThatIsWrittenAnewIsStillHeard(t *testing.T) {
	t.Parallel()
	const written = `<p id=result></p><input aria-label=Name><button onclick="setTimeout(() => result.textContent = 'Done', 200)">Go</button>
		<button onclick="afterClick()">Throw</button><script>whileWritten()</script>`
	html := `<script>const html = ` + strings.ReplaceAll(quote(written), "</", `<\/`) + `</script>`
	each(t, map[string]string{
		"opened":       `<button onclick="document.open(); document.write(html); document.close()">Write</button>`,
		"written late": `<button onclick="setTimeout(() => { document.write(html); document.close() })">Write</button>`,
		"in a frame":   `<iframe></iframe><button onclick="const d = frames[0].document; d.open(); d.writeln(html); d.close()">Write</button>`,
		"in a new frame": `<button onclick="const d = document.body.appendChild(document.createElement('iframe')).contentDocument;
			d.open(); d.write(html); d.close()">Write</button>`,
	}, func(t *testing.T, writer string) {
		p := open(t, html+writer)
		p.do(`click text:"Write"`, `fill label:"Name", value:"Ann"`, `click text:"Go"`)
		p.contains(p.snapshot(), "Done", "Ann")
		p.do(`click text:"Throw"`)
		p.contains(fmt.Sprint(p.Page.Console(p.since)), "whileWritten", "afterClick")
	})
}
