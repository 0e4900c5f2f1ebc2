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
	t.Parallel()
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
	t.Parallel()
	const automatic = `<style>@view-transition { navigation: auto }</style>`
	p := open(t, automatic+`<a href=/next>Next</a>`, routes{"/next": browsertest.HTML(automatic + `<a href=/>Back</a>`)})
	p.do(`click text:"Next"`, `click text:"Back"`, `click text:"Next"`, `expect text:"Back"`)
}

func TestWhatBrowsersDrawOnTheGPUIsDrawn(t *testing.T) {
	t.Parallel()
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

func TestAFlipCardShowsAndClicksTheSideThatFacesUs(t *testing.T) {
	t.Parallel()
	each(t, map[string]string{"by transform": "transform: rotateY(180deg)", "by rotate": "rotate: x 180deg"}, func(t *testing.T, turn string) {
		p := open(t, `<style>#card { position: fixed; top: 0; left: 0; width: 200px; height: 200px; transform-style: preserve-3d; transition: 100ms }
			#card > * { position: absolute; inset: 0; backface-visibility: hidden } .turned { `+turn+` }</style>
			<div id=card onclick="classList.toggle('turned')">
				<div style="background:lime"><button onclick="say('front')">Reveal</button></div>
				<div style="background:blue" class=turned><button onclick="say('back')">Return</button></div></div>`)
		for _, side := range []struct {
			colour color.RGBA
			button string
		}{{lime, "Reveal"}, {color.RGBA{B: 255, A: 255}, "Return"}, {lime, "Reveal"}} {
			p.eval(`await Promise.all(document.getAnimations().map((a) => a.finished))`)
			if got := p.colourAt(100, 100); got != side.colour {
				t.Errorf("the side with %s is drawn as %v", side.button, got)
			}
			p.do(`click text:` + quote(side.button))
		}
		p.state("front back front")
	})
}
