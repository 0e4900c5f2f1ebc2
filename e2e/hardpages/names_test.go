package hardpages

import (
	"strings"
	"testing"

	"porthole/browserpane/browsertest"
)

func TestNamesAndRoles(t *testing.T) {
	t.Parallel()
	p := open(t, `<style>.save::before { content: "Save" } .all::after { content: " all" } .next::after { content: " →" }
	.icon::before { content: "\f007" } .alt::before { content: "★" / "Starred " }</style>
	<button class=save></button><button class=all>Delete</button><button class=next>Next</button><button class=icon>Profile</button>
	<button class=alt>items</button><button><x-files id=f>3</x-files></button><button>Yes, I’m sure</button>
	<label>Mail <span hidden>(required)</span><span aria-hidden=true>*</span><input></label>
	<button aria-labelledby="verb count">x</button><span id=verb hidden>Buy</span><input id=count value=2>
	<table role=grid><tr><th>May<td tabindex=0 onclick="say(15)">15</table>
	<script>f.attachShadow({ mode: "open" }).innerHTML = "Remove <slot></slot> files"</script>`)
	p.contains(p.snapshot(), `button "Save"`, `button "Delete all"`, `button "Next →"`, `button "Profile"`, `button "Starred items"`,
		`button "Remove 3 files"`, `textbox "Mail"`, `button "Buy 2"`)
	p.do(`click role:"gridcell", name:"15"`, `click role:"cell", name:"15"`, `expect role:"rowheader", name:"May"`,
		`click role:"button", name:"Next"`, `click role:"button", name:"Yes, I'm sure"`)
	p.state("15 15")
	p.fails(`click role:"button", name:"Delete", timeout:100`, "no match")
}

func TestFieldsThatShadowTheirFormsProperties(t *testing.T) {
	t.Parallel()
	var fields strings.Builder
	for name := range strings.FieldsSeq(`labels id action elements attributes children style title name role length parentNode parentElement
		shadowRoot matches closest contains firstChild firstElementChild nextSibling nodeType localName textContent getAttribute querySelector`) {
		fields.WriteString("<input type=hidden name=" + name + ">")
	}
	p := open(t, `<form onsubmit="say('sent'); return false"><label>Title <input></label>`+fields.String()+`<button>Save</button></form>`)
	p.do(`fill label:"Title", value:"x"`, `click `+p.ref(`button "Save"`), `expect role:"form", text:"Title"`)
	p.state("sent")
}

func TestNothingIsLeftOutSilently(t *testing.T) {
	t.Parallel()
	p := open(t, `<table><tr><td>Dune<td><img alt=True width=13 height=13 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"></table>
	<select multiple aria-label=Tags><option selected>fantasy<option>scifi</select>
	<canvas><table><tr><td>North<td>3</table></canvas>
	<ul id=people><li>Ann Lee<li>Bo</ul><script>people.addEventListener("mousedown", () => {})</script>
	<p>`+strings.Repeat("lorem ipsum ", 400)+`refund policy</p>`)
	p.contains(p.snapshot(), `row "Dune | True"`, `option "fantasy" selected`, `option "scifi"`, `row "North | 3"`, `listitem "Bo" [e`, "refund policy")
}

func TestWhatShowsOnHoverOrOnScrollIsListedAndReached(t *testing.T) {
	t.Parallel()
	p := open(t, `<style>li button { display: none } li:hover button { display: inline } button:hover { opacity: 1 }
	.tip { position: relative } .tip div { display: none; position: absolute; width: 300px; height: 60px; background: #ccc } .tip:hover div { display: block }</style>
	<ul><li>Assam <button onclick="say('Assam')">Remove</button><li>Sencha <button onclick="say('Sencha')">Remove</button></ul>
	<div class=tip><button>Copy</button><div>Copies it</div></div><button onclick="say('shared')">Share</button>
	<button style="opacity:0">Secret</button>
	<svg><g onclick="say('node')"><rect width=140 height=40 /><text x=20 y=25 style="pointer-events:none">Worker</text></g></svg>
	<div style="height:3000px"></div><div id=late style="opacity:0"><button onclick="say('joined')">Join</button></div>
	<script>new IntersectionObserver(([entry]) => { if (entry.isIntersecting) late.style.opacity = 1 }).observe(late)</script>`)
	snapshot := p.snapshot()
	p.contains(snapshot, "on hover", `transparent "Join"`)
	p.lacks(snapshot, "Secret")
	p.fails(`click role:"button", name:"Remove", timeout:100`, "2 elements match", "on hover")
	p.do(`click ref:`+quote(p.refs(`button "Remove"`)[1]), `click role:"button", name:"Remove", within:{role:"listitem", text:"Assam"}`,
		`click text:"Copy"`, `click text:"Share"`, `click text:"Worker"`, `click role:"button", name:"Join"`)
	p.state("Sencha Assam shared node joined")
}

func TestRefsOutliveReplaceStateUnlessThePageIsAnother(t *testing.T) {
	t.Parallel()
	p := open(t, `<h1 id=h>Draft</h1><input aria-label=Title oninput="history.replaceState(0, '', '/post/7')">
	<button onclick="say('published')">Publish</button><button onclick="history.replaceState(0, '', '/post/8'); h.textContent = 'Other'">Next</button>`)
	publish := p.ref(`button "Publish"`)
	p.do(`fill label:"Title", value:"x"`, `click `+publish, `click text:"Next"`)
	p.state("published")
	p.fails(`click `+publish, "stale")
}

func TestAPopupNeedsAClick(t *testing.T) {
	t.Parallel()
	p := open(t, `<button onclick="fetch('/').then(() => { window.open('/consent'); window.open('/consent') })">Connect</button>
	<script>say(open("/consent") ? "opened" : "blocked")</script>`, routes{"/consent": browsertest.HTML("<h1>Allow?")})
	p.state("blocked")
	p.do(`click text:"Connect"`, `expect text:"Allow?"`)
	if tabs := len(p.Page.State().Tabs); tabs != 2 {
		t.Errorf("there are %d tabs", tabs)
	}
}
