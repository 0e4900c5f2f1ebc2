package hardpages

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"porthole/browserpane"
	"porthole/browserpane/outline"
)

func longTable(rows int) string {
	var html strings.Builder
	html.WriteString(`<style id=css>.hide b { visibility: hidden }</style><p id=word>Pick</p><table id=list>`)
	for n := range rows {
		fmt.Fprintf(&html, `<tr id=r%d><td><input type=checkbox><td>Customer <b>%[1]d</b><td><span>note</span><td><button>Open</button>`, n)
	}
	return html.String() + `</table>`
}

func TestALongListReadsAgainAsItWouldAfresh(t *testing.T) {
	t.Parallel()
	p := open(t, longTable(300))
	reread := func() *outline.Outline {
		o, err := p.Page.Reread(t.Context(), browserpane.Target{})
		must(t, err)
		return o
	}
	before := reread()
	for _, change := range []string{
		`r250.cells[1].firstChild.data = "Buyer "`,
		`r251.querySelector("input").checked = true`,
		`r252.querySelector("button").disabled = true`,
		`r253.remove()`,
		`r254.after(r200)`,
		`r255.className = "hide"`,
		`css.sheet.insertRule("#r256 b { opacity: 0 }")`,
		`r257.querySelector("span").onclick = () => {}`,
		`r258.querySelector("span").attachShadow({mode: "open"}).innerHTML = "<button>Inner</button>"`,
		`r258.querySelector("span").shadowRoot.firstChild.textContent = "Changed"`,
		`r259.querySelector("button").setAttribute("aria-labelledby", "word")`,
		`word.textContent = "Choose"`,
		`css.sheet.insertRule("button::after { content: ' now' }")`,
		`list.ariaDisabled = true`,
		`r280.scrollIntoView()`,
		`history.pushState(null, "", "/other")`,
	} {
		p.eval(change)
		again, afresh := reread(), p.outline()
		if slices.Equal(before.Lines, afresh.Lines) {
			t.Errorf("%s changed nothing", change)
		}
		if !slices.Equal(again.Lines, afresh.Lines) {
			t.Errorf("after %s, these were missed:\n%s", change, afresh.Changes(again, ""))
		}
		before = afresh
	}
}

func TestTextIsFoundInALongListHoweverItIsPutTogether(t *testing.T) {
	t.Parallel()
	p := open(t, longTable(60)+`<p>Ass<i hidden>x</i><b>am</b> tea</p><p>ＯＯＬＯＮＧ Straße</p><p>Cafe&#x301; noir</p>
	<p>Pay <input type=button value=now></p><p>Size <select><option>Large</select></p><p id=host></p>
	<script>host.attachShadow({mode: "open"}).textContent = "In the shade"</script>`)
	for _, text := range []string{"Assam tea", "oolong strasse", "Café noir", "Pay now", "Size Large", "In the shade", "Customer 59"} {
		p.do(`expect text:` + quote(text))
	}
}

func TestAGridsCellIsFoundBesideAPlainTable(t *testing.T) {
	t.Parallel()
	p := open(t, `<table><tr><td>Plain</table><table role=grid><tr><td onclick="say('cell')">Oolong</table>`)
	p.do(`click role:"cell", text:"Oolong"`)
	p.state("cell")
}
