package hardpages

import (
	"strings"
	"testing"
)

// selectElsewhere selects text in another view, which in WebKitGTK collapses the selection in this one.
func selectElsewhere(t *testing.T) func() {
	other := open(t, `<input aria-label=Other value=other>`)
	return func() { other.do(`press label:"Other", keys:"End Ctrl+a End"`) }
}

func TestASelectionOutlastsOneInAnotherView(t *testing.T) {
	t.Parallel()
	const remove = `press keys:"Delete"`
	type flow struct{ html, selects, acts, state string }
	each(t, map[string]flow{
		"a field":        {`<input aria-label=Text value="one two">`, `press label:"Text", keys:"Ctrl+a"`, remove, "()"},
		"part of one":    {`<textarea aria-label=Text>one two</textarea>`, `press label:"Text", keys:"Ctrl+Shift+ArrowLeft"`, `type value:"2"`, "(one 2)"},
		"an email field": {`<input aria-label=Text type=email value=a@b.test>`, `press label:"Text", keys:"Ctrl+a"`, remove, "()"},
		"a toolbar": {
			`<p contenteditable><span>one</span> two</p><button onmousedown="return false" onclick="say(String(getSelection()))">Quote</button>`,
			`click text:"one", clicks:2`, `click text:"Quote"`, "one",
		},
		"a button that takes the focus": {
			`<p contenteditable aria-label=Text>one</p><button onclick="say(String(getSelection()))">Quote</button>`,
			`press label:"Text", keys:"Ctrl+a"`, `click text:"Quote"`, "one",
		},
		"a toolbar around a frame": {
			`<iframe srcdoc="<p contenteditable><span>one</span> two</p>"></iframe><button onmousedown="return false" onclick="say(String(frames[0].getSelection()))">Quote</button>`,
			`click text:"one", clicks:2`, `click text:"Quote"`, "one",
		},
		"the page's own range stays": {
			`<p contenteditable aria-label=Text onkeyup="getSelection().getRangeAt(0).collapse()" oninput="event.stopPropagation(); say(this.textContent)">one</p>`,
			`press label:"Text", keys:"Ctrl+a"`, `type value:"s"`, "ones",
		},
		"the page's own caret stays": {
			`<input aria-label=Text value=one onkeyup="this.selectionStart = 3">`, `press label:"Text", keys:"Ctrl+a"`, `type value:"s"`, "(ones)",
		},
		"a click's caret stays": {`<input aria-label=Text value=one>`, `press label:"Text", keys:"Ctrl+a"; click label:"Text"`, `type value:"s"`, "(ones)"},
		"a key's caret stays after the page has selected": {
			`<input aria-label=Text value=one onkeydown="event.key == 'End' && this.select()">`, `press label:"Text", keys:"End"`, `type value:"s"`, "(ones)",
		},
		"a value that is set again": {
			`<input aria-label=Text value=one onkeyup="this.value = ''; this.value = 'one'">`, `press label:"Text", keys:"Ctrl+a"`, `type value:"s"`, "(ones)",
		},
		"a key's caret stays": {`<input aria-label=Text value=one>`, `press label:"Text", keys:"Ctrl+a End"`, `type value:"s"`, "(ones)"},
	}, func(t *testing.T, f flow) {
		disturb := selectElsewhere(t)
		p := open(t, `<div oninput="say('(' + event.target.value + ')')">`+f.html+`</div>`)
		p.do(strings.Split(f.selects, "; ")...)
		disturb()
		p.do(f.acts)
		p.state(f.state)
	})
}

func TestAnEditorsSelectionOutlastsOneInAnotherView(t *testing.T) {
	t.Parallel()
	each(t, map[string]string{"tiptap": "Notes", "codemirror": "Code"}, func(t *testing.T, name string) {
		disturb := selectElsewhere(t)
		p := library(t, map[string]string{"Notes": "tiptap", "Code": "codemirror"}[name])
		p.do(`fill role:"textbox", name:"`+name+`", value:"one two"`, `press keys:"Ctrl+Shift+ArrowLeft"`)
		disturb()
		p.do(`type value:"2"`)
		p.state("one 2")
	})
}

func TestASelectionIsThereWhenThePageLooks(t *testing.T) {
	t.Parallel()
	disturb := selectElsewhere(t)
	p := open(t, `<p contenteditable aria-label=Text>one</p>`)
	p.do(`press label:"Text", keys:"Ctrl+a"`)
	disturb()
	if got := p.eval(`String(getSelection())`); got != "one" {
		t.Errorf("the page finds %q selected", got)
	}
}

func TestAFillReplacesAnEditorsListWhoseBulletsCannotBeEdited(t *testing.T) {
	t.Parallel()
	const bullet = `<li><span contenteditable=false style="position:absolute"></span>`
	p := open(t, `<div contenteditable aria-label=Text oninput="say(this.innerText.trim())"><ol>`+bullet+`a`+bullet+`b</ol></div>`)
	p.do(`fill label:"Text", value:"plain"`)
	p.state("plain")
}

func TestKeepingTheSelectionUsesNoneOfThePagesGlobals(t *testing.T) {
	t.Parallel()
	p := open(t, `<input aria-label=Text value=one oninput="say(this.value)"><script>var length = 3; function getSelection() { say("called") }</script>`)
	p.do(`press label:"Text", keys:"Ctrl+a"`, `type value:"s"`)
	p.state("s")
}
