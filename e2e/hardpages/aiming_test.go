package hardpages

import (
	"bytes"
	"strings"
	"testing"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
)

func TestAPressIsNeverRepeated(t *testing.T) {
	t.Parallel()
	each(t, map[string][2]string{
		"redrawn on focus":     {`b.onfocus = () => { say("acted"); draw() }`, "acted"},
		"redrawn on mousedown": {`b.onmousedown = () => { say("acted"); draw() }`, "acted"},
		"replaced on focus":    {`b.onfocus = () => { say("acted"); d.innerHTML = "<p contenteditable>Editor" }`, "acted"},
		// The busy wait makes the timer due before the release.
		"redrawn by a timer": {`b.onmousedown = () => { say("down"); setTimeout(draw); for (const end = Date.now() + 20; Date.now() < end;); }
			b.onmouseup = () => say("up"); b.onclick = () => say("click")`, "down up click"},
	}, func(t *testing.T, c [2]string) {
		p := open(t, `<div id=d></div><script>function draw() { d.innerHTML = "<button id=b>Go</button>"; `+c[0]+` } draw()</script>`)
		p.do(clickGo)
		p.state(c[1])
	})
}

func TestAClickOnAParentNeverLandsOnAChild(t *testing.T) {
	t.Parallel()
	const item = `<li role=treeitem onclick="event.stopPropagation(); say('child')">File</li>`
	folder := func(files int) string {
		return `<div data-testid=it role=treeitem aria-label=Folder onclick="say('parent')"><span>Folder</span>
			<ul role=group style="margin:0;padding:0;list-style:none">` + strings.Repeat(item, files) + `</ul></div>`
	}
	const row = `<div data-testid=it onclick="say('parent')" style="position:relative">Tea`
	const inMiddle = `style="position:absolute;inset:0 30%"`
	each(t, map[string]string{
		"a folder":                 folder(14),
		"taller than the window":   folder(200) + `<script>scrollTo(0, 2000)</script>`,
		"a button shown on hover":  `<style>div:not(:hover) > button { display: none }</style>` + row + `<button ` + inMiddle + ` onclick="say('child')">Delete</button></div>`,
		"a part that listens":      row + `<span id=x ` + inMiddle + `>×</span></div><script>x.addEventListener("click", () => say("child"))</script>`,
		"a nested item":            `<li data-testid=it onclick="say('parent')">Tea<ul style="padding:0">` + strings.Repeat(`<li onclick="say('child')">Leaf`, 14) + `</ul>`,
		"a link that is all of it": `<div data-testid=it role=menuitem><a href=# style="display:block" onclick="say('parent')">Open</a></div>`,
		"a stretched link": `<style>a::after { content: ""; position: absolute; inset: 0 }</style>
			<article data-testid=it style="position:relative"><a href=# onclick="say('parent')">Tea</a><p>Green</article>`,
	}, func(t *testing.T, html string) {
		p := open(t, html)
		p.do(`click testid:"it"`)
		p.state("parent")
	})

	p := open(t, `<div data-testid=it style="display:grid;grid:auto/1fr 1fr"><button onclick="say('keep')">Keep</button><button onclick="say('delete')">Delete</button></div>`)
	p.fails(`click testid:"it", timeout:300`, "would land on a part of it, such as button")
	p.state("-")
}

func TestAClickKeepsOffScrollbars(t *testing.T) {
	t.Parallel()
	const corner = `<div style="width:200px;height:200px;display:grid;place-items:end"><button style="height:36px" onclick="top.say('go')">Go</button></div>`
	each(t, map[string]string{
		"a box":   `<div style="width:120px;height:90px;overflow:auto">` + corner + `</div>`,
		"a frame": `<iframe src=/inner width=120 height=90></iframe>`,
	}, func(t *testing.T, html string) {
		p := open(t, html, routes{"/inner": browsertest.HTML(corner)})
		p.do(clickGo)
		p.state("go")
	})
}

var distortions = map[string]string{
	"zoomed in":  `<body style="zoom:1.5">`,
	"zoomed out": `<style>html { zoom: .8 }</style><div style="zoom:.7">`,
	"scaled":     `<div style="scale:.6">`,
	"rotated":    `<div style="width:900px;rotate:20deg">`,
	"mirrored":   `<div style="zoom:.9;transform:scaleX(-1)">`,
}

func TestAimingWorksUnderZoomAndTransforms(t *testing.T) {
	t.Parallel()
	const offCentre = `<div style="margin:60px 0 0 150px">`
	each(t, distortions, func(t *testing.T, wrapper string) {
		p := open(t, strict+wrapper+`<div style="height:1200px"></div>`+offCentre+goButton+
			`<iframe src=/inner style="width:300px;height:150px;border:9px solid;padding:7px"></iframe></div><div style="height:900px"></div>`,
			routes{"/inner": browsertest.HTML(offCentre + `<button onclick="top.say('inner')">Inner</button>`)})
		p.do(clickGo, `click text:"Inner"`)
		p.state("go inner")
	})
}

func TestAPasswordIsPaintedOverUnderZoomAndTransforms(t *testing.T) {
	t.Parallel()
	const form = `<div style="margin:30px 0 0 90px"><input type=password id=f aria-label=Password><p id=echo style="font-family:monospace"></p>
		<button onclick="f.type = 'text'; echo.textContent = f.value; this.blur()">Show</button></div>`
	each(t, distortions, func(t *testing.T, wrapper string) {
		for _, content := range []string{form, `<iframe src=/inner width=400 height=200></iframe>`} {
			var pictures [][]byte
			p := open(t, wrapper+`<div style="height:1200px"></div><div style="margin-left:300px">`+content+`</div><div style="height:900px"></div>`,
				routes{"/inner": browsertest.HTML(form)})
			for _, password := range []string{"Kettle-77-made-up", "Walrus-31-made-up"} {
				p.do(`open url:"/"`, `fill label:"Password", value:`+quote(password), `click text:"Show"`)
				picture, err := p.Page.Screenshot(p.Context(), browserpane.ScreenshotOptions{})
				must(t, err)
				pictures = append(pictures, picture.Pix)
			}
			if !bytes.Equal(pictures[0], pictures[1]) {
				t.Errorf("the picture depends on the password in %.20s", content)
			}
		}
	})
}
