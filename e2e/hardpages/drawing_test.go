package hardpages

import (
	"image/color"
	"testing"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
)

var lime = color.RGBA{G: 255, A: 255}

// colourAt is the colour of one pixel of the viewport.
func (p *page) colourAt(x, y int) color.RGBA {
	p.Helper()
	picture, err := p.Page.Screenshot(p.Context(), browserpane.ScreenshotOptions{})
	must(p.T, err)
	return picture.RGBAAt(x, y)
}

func TestAViewTransitionUpdatesThePageAndKeepsItsPromises(t *testing.T) {
	each(t, map[string][2]string{
		"in order": {`let t = start(() => say("update")); say("started"); t.ready.then(() => say("ready")); await t.finished; say("finished")`,
			"started update ready finished"},
		"with types":      {`say([...start({types: ["back"], update: () => say("update")}).types])`, "back update"},
		"without updates": {`await start().finished; say("finished")`, "finished"},
		"a slow update":   {`await start(async () => { await fetch("/"); say("update") }).ready; say("ready")`, "update ready"},
		"a failed update": {`await start(() => { throw "broken" }).finished.catch(say)`, "broken"},
		"skipped":         {`let t = start(() => say("update")); t.skipTransition(); await t.ready.catch((e) => say(e.name))`, "AbortError update"},
		"animated by script": {`await start().ready
			document.documentElement.animate({opacity: [0, 1]}, {duration: 300, pseudoElement: "::view-transition-new(root)"}); say("animated")`, "animated"},
	}, func(t *testing.T, c [2]string) {
		p := open(t, `<button id=b>Go</button><script>const start = (o) => document.startViewTransition(o); b.onclick = async () => {`+c[0]+`}</script>`)
		p.do(clickGo)
		p.state(c[1])
	})
}

func TestAViewTransitionBetweenPagesArrives(t *testing.T) {
	const automatic = `<style>@view-transition { navigation: auto }</style>`
	p := open(t, automatic+`<a href=/next>Next</a>`, routes{"/next": browsertest.HTML(automatic + `<a href=/>Back</a>`)})
	p.do(`click text:"Next"`, `click text:"Back"`, `click text:"Next"`, `expect text:"Back"`)
}

func TestWhatBrowsersDrawOnTheGPUIsDrawn(t *testing.T) {
	const square = `style="position:fixed;inset:0;margin:0;width:100px;height:100px`
	each(t, map[string]string{
		"WebGL": `<canvas id=c ` + square + `"></canvas><script>const gl = c.getContext("webgl2")
			gl.clearColor(0, 1, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT)</script>`,
		"a filter":  `<div ` + square + `;background:#f0f;filter:invert(1)"></div>`,
		"a popover": `<div popover id=d ` + square + `;background:lime"></div><div ` + square + `;background:red;z-index:9"></div><script>d.showPopover()</script>`,
	}, func(t *testing.T, html string) {
		if got := open(t, html).colourAt(50, 50); got != lime {
			t.Errorf("it is drawn as %v", got)
		}
	})
}
