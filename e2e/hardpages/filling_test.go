package hardpages

import "testing"

func TestFillReachesTheAppsState(t *testing.T) {
	t.Parallel()
	type flow struct {
		page  string
		steps []string
		state string
	}
	option := `click role:"option", name:"Oolong"`
	each(t, map[string]flow{
		"React controlled":         {"controlled", []string{`fill label:"Name", value:"Zoë 茶🍵"`}, "Zoë 茶🍵"},
		"React controlled cleared": {"controlled", []string{`fill label:"Name", value:""`}, ""},
		"type appends":             {"controlled", []string{`type label:"Name", value:" & Bø!"`}, "Ann & Bø!"},
		"masked":                   {"masked", []string{`fill label:"Phone", value:"5551234567"`}, "5551234567"},
		"masked replaced":          {"masked", []string{`fill label:"Phone", value:"111"`, `fill label:"Phone", value:"(555) 123-4567"`}, "5551234567"},
		"debounced":                {"debounced", []string{`fill label:"Search", value:"oolo"`}, "Oolong"},
		"debounced typed":          {"debounced", []string{`type label:"Search", value:"oolo"`}, "Oolong"},
		"Tiptap":                   {"tiptap", []string{`fill role:"textbox", name:"Notes", value:"Second draft"`}, "Second draft"},
		"Tiptap cleared":           {"tiptap", []string{`fill role:"textbox", name:"Notes", value:""`}, ""},
		"CodeMirror":               {"codemirror", []string{`fill role:"textbox", name:"Code", value:"let b = 2;\nb++"`}, "let b = 2;\nb++"},
		"CodeMirror cleared":       {"codemirror", []string{`fill role:"textbox", name:"Code", value:""`}, ""},
		"react-select":             {"react-select", []string{`fill role:"combobox", name:"Tea", value:"ool"`, option}, "Oolong"},
		"react-select by keys":     {"react-select", []string{`type role:"combobox", value:"ool"`, `press keys:"Enter"`}, "Oolong"},
		"MUI Autocomplete":         {"mui", []string{`fill role:"combobox", name:"Tea", value:"ool"`, option}, "Oolong"},
		"Radix Select":             {"radix-select", []string{`click role:"combobox", name:"Tea"`, option}, "Oolong"},
		"Radix Select filled":      {"radix-select", []string{`fill role:"combobox", name:"Tea", value:"Oolong"`}, "Oolong"},
	}, func(t *testing.T, f flow) {
		p := library(t, f.page)
		p.do(f.steps...)
		p.state(f.state)
	})
}

func TestFillSetsEveryKindOfInput(t *testing.T) {
	t.Parallel()
	p := open(t, `<style>.styled input { position: absolute; width: 1px; height: 1px; clip: rect(0 0 0 0); overflow: hidden }</style>
	<form onchange="let t = event.target; say(t.multiple ? [...t.selectedOptions].map(o => o.value) : /check|radio/.test(t.type) ? t.name + t.checked : t.value)">
	<label><input type=checkbox name=plain> Plain</label>
	<label class=styled><input type=checkbox name=styled checked><span>Styled, with <a href=/terms>a long link in the middle</a> of it</span></label>
	<input type=radio id=r name=gone style="display:none"><label for=r>Gone</label>
	<input type=checkbox name=clear aria-label=Clear style="opacity:0">
	<label>Day <input type=date></label> <label>Hour <input type=time></label> <label>Amount <input type=number></label>
	<label>Level <input type=range max=10></label>
	<label class=styled>Shade <input type=color></label>
	<label>Size <select><option>Small<option value=l>Large<option disabled>Huge</select></label>
	<label>Extras <select multiple><option>Milk<option>Sugar<option>Lemon</select></label>
	</form>`)
	p.do(`fill label:"Plain", value:"true"`, `fill label:"Plain", value:"true"`,
		`fill role:"checkbox", name:"Styled", match:"substring", value:"false"`, `fill label:"Gone", value:"true"`,
		`fill label:"Clear", value:"true"`, `fill label:"Day", value:"2025-01-31"`, `fill label:"Hour", value:"14:30"`,
		`fill label:"Amount", value:"-1.5"`, `fill label:"Level", value:"7"`, `fill label:"Shade", value:"#FF0000"`,
		`fill label:"Size", value:"large"`, `fill label:"Extras", values:["Milk","Lemon"]`,
		`expect label:"Size", value:"l"`, `expect label:"Size", value:"Large"`, `expect label:"Gone", state:"checked"`)
	p.state("plaintrue styledfalse gonetrue cleartrue 2025-01-31 14:30 -1.5 7 #ff0000 l Milk,Lemon")

	p.fails(`fill label:"Day", value:"31/01/2025"`, "2025-01-31")
	p.fails(`fill label:"Level", value:"11"`, "from 0 to 10", `holds "7"`)
	p.fails(`fill label:"Plain", value:"yes"`, `"true" or "false"`)
	p.fails(`fill label:"Gone", value:"false"`, "cannot be unchecked")
	p.fails(`fill label:"Size", value:"Medium", timeout:100`, `no option "Medium"`, `"Small", "Large"`)
	p.fails(`fill label:"Size", value:"Huge", timeout:100`, "disabled")
	p.fails(`fill testid:"state", value:"x"`, "is not a field")
}

func TestAFieldThatRefusesSaysWhatItHolds(t *testing.T) {
	t.Parallel()
	p := open(t, `<input aria-label=Fixed readonly value=kept><input aria-label=Short maxlength=3>
	<input aria-label=Digits oninput="value = value.replace(/\D/g, '')"><input aria-label=Number type=number>
	<input aria-label=Loud oninput="value = value.toUpperCase()"><input type=checkbox aria-label=Stuck onclick="return false">`)
	p.fails(`fill label:"Fixed", value:"new", timeout:100`, "read-only", `"kept"`)
	p.fails(`fill label:"Short", value:"abcdef"`, "at most 3", `now holds "abc"`)
	p.fails(`fill label:"Digits", value:"1.5"`, `now holds "15"`)
	p.fails(`fill label:"Digits", value:"a1"`, `now holds "1"`)
	p.fails(`fill label:"Number", value:"many"`, `now holds ""`)
	p.fails(`fill label:"Stuck", value:"true"`, "still unchecked")
	p.contains(p.do(`fill label:"Loud", value:"summer"`).Note, `"SUMMER"`)
}

func TestOnlyADriversOwnCopyCanBePasted(t *testing.T) {
	t.Parallel()
	p := open(t, `<input aria-label=From value=tea><input aria-label=To><input aria-label=Secret type=password value=x>`)
	p.do(`press label:"To", keys:"Ctrl+c"`)
	for _, paste := range []string{`press label:"To", keys:"Ctrl+v"`, `press label:"To", keys:"Shift+Insert"`, `click label:"To", button:"middle"`} {
		p.fails(paste, "can be pasted")
	}
	p.fails(`press label:"Secret", keys:"Ctrl+a Ctrl+c"`, "cannot be copied")
	p.do(`press label:"From", keys:"Ctrl+a Ctrl+c Tab Ctrl+v"`, `expect label:"To", value:"tea"`)
}

func TestKeys(t *testing.T) {
	t.Parallel()
	p := open(t, `<form onsubmit="say(a.value + '|' + b.value); return false"><input id=a aria-label=A value=old><input id=b><button>Send</button></form>
	<textarea aria-label=Text onkeyup="if (event.key == 'z') say(JSON.stringify(value))"></textarea>`)
	p.do(`press label:"A", keys:"Ctrl+A Delete n Shift+e w Tab Space + Tab Shift+Tab End 1 Tab Enter"`, `type label:"Text", value:"é茶🍵\nz"`)
	p.state(`nEw| +1 "é茶🍵\nz"`)
	p.fails(`press keys:"hello"`, `unknown key "hello"`)
}

func TestAFillReplacesThoughItsSelectionIsTakenAway(t *testing.T) {
	t.Parallel()
	// This does once what WebKitGTK does when another view selects something.
	p := open(t, `<input aria-label=Text value=old><input aria-label=Mail type=email value=a@b.test><input aria-label=Cleared value=old>
	<script>for (const field of document.querySelectorAll("input")) {
		field.onfocus = () => queueMicrotask(() => getSelection().modify("move", "forward", "character"))
		field.oninput = () => say("(" + field.value + ")")
	}</script>`)
	p.do(`fill label:"Text", value:"new"`, `fill label:"Mail", value:"c@d.test"`, `fill label:"Cleared", value:""`)
	p.state("(new) (c@d.test) ()")
}
