package hardpages

import (
	"errors"
	"strings"
	"testing"

	"porthole/browserpane"
)

// sees reports whether a check's target has a match now, and requires `hidden` to say the opposite.
func (p *page) sees(target string) bool {
	p.Helper()
	step := parse(p.T, `expect `+target+`, timeout:1`)
	_, err := p.Perform(p.Context(), step)
	if _, none := errors.AsType[*browserpane.NoMatchError](err); err != nil && !none {
		p.Fatal(err)
	}
	step.State = "hidden"
	if _, hiddenErr := p.Perform(p.Context(), step); (err == nil) == (hiddenErr == nil) {
		p.Errorf("%s: visible gives %v, and hidden gives %v", target, err, hiddenErr)
	}
	return err == nil
}

// show replaces the page's content, which is much quicker than a load.
func (p *page) show(html string) {
	p.Helper()
	p.eval(`scrollTo(0, 0); document.body.setHTMLUnsafe(` + quote(html) + `); document.querySelector("dialog")?.showModal()`)
}

func TestASignAndDigitGroupsBelongToTheirNumber(t *testing.T) {
	t.Parallel()
	p := open(t, "")
	for want, cases := range map[bool][][2]string{
		false: {
			{"-$18.00", "$18.00"}, {"-$18.00", "18.00"}, {"$-18.00", "18.00"}, {"−18", "18"}, {"Stock: –5", "5"}, {"-US$ 18", "18"},
			{"-CHF 18", "CHF 18"}, {"-<b>$18</b>", "$18"}, {"<i>−</i><i>$</i><b>18</b>", "18"}, {"<i>Stock</i><b>-5</b>", "5"},
			{"Total-$18", "$18"}, {"Discount: - $18", "$18"}, {"<div>3</div><div>-5</div>", "5"}, {"-1 250", "1 250"},
			{"1&#8239;250 €", "250 €"}, {"1&nbsp;250 €", "1"}, {"1 250 €", "250 €"}, {"1'250", "250"}, {"1,250", "250"},
			{"<i>1</i>&nbsp;<b>250 €</b>", "250 €"}, {"12 345 678", "12 345"}, {"١٬٢٥٠", "٢٥٠"},
		},
		true: {
			{"-$18.00", "-$18.00"}, {"−18", "-18"}, {"1&#8239;250 €", "1 250 €"}, {"1 250 €", "1 250 €"}, {"10-20", "20"},
			{"$10–$18", "$18"}, {"5%-9%", "9%"}, {"SKU-5", "5"}, {"Tea - $18", "$18"}, {"+5", "5"}, {"-5 and 5", "5"},
			{"<button>-</button><b>5</b><button>+</button>", "5"}, {"<table><td>1<td>250 €</table>", "250 €"},
			{"2024 250 sold", "250"}, {"3 of 12", "3"},
		},
	} {
		for _, c := range cases {
			p.show(`<div data-testid=it>` + c[0] + `</div>`)
			for _, target := range []string{`text:`, `testid:"it", text:`} {
				if p.sees(target+quote(c[1])) != want {
					t.Errorf("%s%q in %s: want %v", target, c[1], c[0], want)
				}
			}
		}
	}
}

const (
	overlay  = `<div style="position:fixed;inset:0;background:#fff"></div>`
	saved    = `<h1 data-testid=it>Saved</h1>`
	relative = `<div style="position:relative">`
)

func styled(style string) string { return `<h1 data-testid=it style="` + style + `">Saved</h1>` }

func covered(style string) string {
	return relative + saved + `<div style="position:absolute;inset:0;` + style + `"></div></div>`
}

func TestACheckFindsWhatAPersonSees(t *testing.T) {
	t.Parallel()
	p := open(t, "")
	for want, pages := range map[bool][]string{
		false: {
			styled("clip-path:inset(100%)"), styled("clip-path:inset(0 100% 0 0)"), styled("clip-path:circle(0)"),
			styled("clip-path:polygon(0 0,0 0,0 100%)"), styled("clip-path:inset(0 0 0 calc(100% - 1px))"),
			styled("position:absolute;clip:rect(0,0,auto,0)"), styled("text-indent:-9999px"), styled("text-indent:100%;overflow:hidden;white-space:nowrap"),
			styled("color:transparent"), styled("color:oklch(.5 .1 9 / 0)"), styled("-webkit-text-fill-color:#0000"), styled("opacity:.01"),
			styled("filter:opacity(0)"), styled("font-size:0.1px"), `<div style="opacity:.1">` + styled("opacity:.1") + `</div>`,
			styled("backface-visibility:hidden;transform:rotateY(180deg)"),
			`<div style="transform-style:preserve-3d;rotate:y 180deg">` + styled("backface-visibility:hidden") + `</div>`,
			saved + overlay, overlay + saved, tall + saved + tall + overlay, `<div inert>` + saved + `</div>` + overlay,
			`<div style="height:100px;overflow:auto">` + tall + saved + `</div>` + overlay,
			covered("background:red"), tall + covered("background:red"), covered("background:red;pointer-events:none"),
			covered("background:linear-gradient(red,blue)"), `<div style="display:grid"><style>div>*{grid-area:1/1}</style>` + saved + `<p style="background:red;margin:0"></div>`,
			saved + `<div style="position:fixed;inset:0;display:flex"><i style="width:50px;background:red"></i><i style="flex:1;background:blue"></i></div>`,
			saved + `<div><template shadowrootmode=open>` + overlay + `</template></div>`,
			`<style>div::after{content:"";position:absolute;inset:0;background:#fff}</style>` + relative + saved + `</div>`,
			saved + `<style>::backdrop{background:#fff}</style><dialog>Sure?</dialog>`,
			saved + `<header style="position:fixed;inset:0 0 auto;height:200px;background:red"></header>` + tall,
		},
		true: {
			styled("color:transparent;background:linear-gradient(red,blue);background-clip:text"), styled("color:transparent;text-shadow:0 0 red"),
			`<div style="background:red;-webkit-background-clip:text;-webkit-text-fill-color:transparent">` + saved + `</div>`,
			styled("color:transparent;-webkit-text-stroke:1px red"), styled("opacity:.3"), styled("clip-path:inset(0 50% 0 0 round 9px)"),
			styled("backface-visibility:hidden"), styled("transform:rotateY(180deg)"), styled("zoom:.2;position:fixed;right:0;bottom:0"),
			`<div style="transform-style:preserve-3d;rotate:y 180deg">` + styled("backface-visibility:hidden;transform:rotateY(180deg)") + `</div>`,
			covered("background:#0008"), covered("background:red;opacity:.5"), covered("background:red;z-index:-1"), covered("background:red;left:30px"),
			covered("background:linear-gradient(red,#0000)"), covered("background:red;visibility:hidden"), covered("background:red;mix-blend-mode:multiply"),
			overlay + styled("position:relative"), overlay + styled("position:relative;pointer-events:none"),
			`<div style="position:relative;z-index:2">` + saved + `</div><div style="position:relative;z-index:1"><div style="position:fixed;inset:0;z-index:9;background:red"></div></div>`,
			saved + `<dialog>Sure?</dialog>`, `<dialog>` + saved + `</dialog>` + overlay,
			`<div style="height:620px"></div>` + saved + tall + `<footer style="position:fixed;inset:500px 0 0;background:red"></footer>`,
			`<div style="height:100px;overflow:auto"><div style="height:200px"></div>` + saved + `</div><div style="position:relative;height:400px;background:red"></div>`,
			`<style>div::before{content:"";position:absolute;inset:0;background:red}</style>` + relative + styled("position:relative") + `</div>`,
			`<div contenteditable>` + saved + `</div>`,
		},
	} {
		for _, html := range pages {
			p.show(html)
			for _, target := range []string{`text:"Saved"`, `testid:"it", text:"Saved"`, `role:"heading"`} {
				if p.sees(target) != want {
					t.Errorf("%s in %s: want %v", target, html, want)
				}
			}
		}
	}
}

func TestOnlyTheWantedWordsNeedToBeSeen(t *testing.T) {
	t.Parallel()
	p := open(t, `<p style="width:200px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">Order `+strings.Repeat("tea ", 40)+`paid</p>
		<p>Sent <span style="color:transparent">Sent Lost</span></p>
		<label style="position:relative"><input type=checkbox checked><i style="position:absolute;inset:0;background:red"></i>Gift</label>
		<select multiple aria-label=Teas><option>Sencha</select>
		<div style="position:relative"><iframe srcdoc="Framed"></iframe><div class=veil style="position:absolute;inset:0;background:red"></div></div>
		<div style="position:relative">Shop<div class=veil style="position:absolute;inset:0;background:red"></div></div>`)
	p.do(`expect text:"Order"`, `expect text:"Sent", count:1`, `expect role:"checkbox", state:"checked"`, `expect text:"Sencha"`, `expect text:"Framed", state:"hidden"`)
	p.fails(`expect text:"paid", timeout:1`, "clipped away")
	p.fails(`expect text:"Lost", timeout:1`, "transparent")
	p.fails(`expect text:"Shop", timeout:1`, `the page shows a match only under <div class="veil">`)
}

func TestAPriceIsSeenWholeAndWithItsSign(t *testing.T) {
	t.Parallel()
	p := open(t, `<style>b::before, li::before { content: "-" } li::before { margin-right: 4px }</style>
		<p style="width:40px;overflow:hidden;white-space:nowrap">Total $18.00</p><p>Refund <b>$5.00</b></p><ul><li>3 teas 🍵</ul>`)
	p.do(`expect text:"Total"`, `expect text:"3 teas 🍵"`)
	p.fails(`expect text:"$18.00", timeout:1`, "clipped away")
	p.fails(`expect text:"$5.00", timeout:1`, "after a minus sign")
}

func TestADraftIsNotShownUntilTheAppShowsIt(t *testing.T) {
	t.Parallel()
	p := open(t, `<main><div id=e contenteditable aria-label=Comment><p>Old</p></div><ul id=list></ul></main>
		<button>Broken</button><button onclick="list.innerHTML = '<li>' + e.textContent">Post</button>
		<button onclick="e.textContent = 'Another note'">Next</button>`)
	p.do(`fill label:"Comment", value:"Hello"`, `click text:"Broken"`, `expect label:"Comment", text:"Hello"`, `expect label:"Comment", value:"Hello"`,
		`expect text:"Hello", within:{label:"Comment"}`)
	p.fails(`expect text:"Hello", timeout:1`, "as a draft")
	p.fails(`expect role:"main", text:"Hello", timeout:1`, "as a draft")
	p.do(`click text:"Post"`, `expect text:"Hello", count:1`, `click text:"Next"`, `expect text:"Another note"`)
}

func TestWhatIsTypedInACodeEditorIsADraft(t *testing.T) {
	t.Parallel()
	p := open(t, `<div class=monaco-editor><textarea aria-label=Code oninput="lines.textContent = value"></textarea><pre id=lines></pre></div>`)
	p.do(`fill label:"Code", value:"print"`, `expect selector:".monaco-editor", text:"print"`)
	p.fails(`expect text:"print", timeout:1`, "as a draft")
}

func TestAnUnknownRoleProvesNothing(t *testing.T) {
	t.Parallel()
	p := open(t, goButton+`<p role=toast>Saved</p>`)
	for _, check := range []string{`role:"buton"`, `role:"buton", state:"hidden"`, `role:"buton", count:0`, `text:"Go", within:{role:"buton"}, state:"hidden"`} {
		p.fails(`expect timeout:1, `+check, `unknown role "buton"`, `did you mean "button"?`)
	}
	p.do(`expect role:"toast", text:"Saved"`, `expect role:"Dialog", state:"hidden"`)
}
