package hardpages

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"porthole/journeys"
)

// The typed text is dropped when the field loses the focus, and the search waits longer than a step does.
const owners = `<label>Owner <input id=i role=combobox aria-controls=l aria-expanded=false></label>
<ul id=l role=listbox style="position:absolute;margin:0;background:#fff"></ul><br><button onclick="say(chosen || 'nobody')">Save</button>
<script>
let chosen = "", timer
function close() { i.value = chosen; l.innerHTML = ""; i.ariaExpanded = false }
i.oninput = () => { clearTimeout(timer); timer = setTimeout(() => {
  i.ariaExpanded = true
  l.innerHTML = ["Ann", "Ann Lee", "Bo"].filter(n => n.includes(i.value)).map(n => "<li role=option><div>" + n + "</div><div>editor</div>").join("")
}, 600) }
i.onkeydown = e => { if (e.key == "Enter") { say(l.firstChild ? "picked" : "sent") } }
l.onmousedown = e => { e.preventDefault(); chosen = e.target.closest("li").firstChild.textContent; close() }
i.onblur = close
</script>`

func TestAnAutocompleteEndsWithItsOptionChosen(t *testing.T) {
	t.Parallel()
	p := open(t, owners)
	p.contains(p.do(`fill label:"Owner", value:"Ann"`).Note, `chose the option "Ann"`)
	p.contains(p.do(`click role:"option", name:"Ann"`).Note, "already")
	p.do(`click text:"Save"`)
	p.state("Ann")

	p.contains(p.do(`fill label:"Owner", value:"An"`).Warning, "only typed", `"Ann Lee editor"`)
	p.fails(`fill label:"Owner", values:["Cy"], timeout:1000`, `no option "Cy"`)

	// A step that goes on to the open list finds it open.
	fill, enter := parse(t, `fill label:"Owner", value:"Bo"`), parse(t, `press keys:"Enter"`)
	_, err := p.Perform(t.Context(), fill.Before(enter))
	must(t, err)
	p.do(`wait role:"option"`, `press keys:"Enter"`)
	p.state("Ann picked")
}

func TestFillOnLibrariesWidgets(t *testing.T) {
	t.Parallel()
	p := library(t, "widgets")
	p.do(`fill label:"Tea", value:"Oolong"`, `fill label:"Tea", value:"Assam"`, `expect label:"Tea", value:"Assam"`,
		`fill label:"Blend", values:["Assam","Sencha"]`, `fill label:"Blend", values:["Sencha","Oolong"]`,
		`fill label:"Stock", values:["Assam","Rooibos"]`, `fill label:"Stock", values:["Rooibos"]`,
		`fill label:"Strength", value:"40"`, `fill label:"Minutes", value:"37"`)
	p.state("Assam Sencha,Oolong Rooibos 40 37")
	p.contains(p.snapshot(), `combobox "Tea"`, `slider "Strength"`)
	p.fails(`fill label:"Minutes", value:"101"`, "from 0 to 100")
	p.fails(`fill label:"Tea", values:["Assam","Sencha"]`, "takes one value")
}

func TestFillOnDrawnFields(t *testing.T) {
	t.Parallel()
	p := open(t, `<label for=s>Author</label><select id=s style="display:none"></select>
	<span><span id=c role=combobox tabindex=0 aria-controls=l aria-expanded=false>None</span></span>
	<div id=d hidden><input id=q><ul id=l role=listbox></ul></div>
	<div role=group aria-label=Due><span role=spinbutton aria-label=Day contenteditable>dd</span>.<span role=spinbutton aria-label=Month contenteditable>mm</span>.<span role=spinbutton aria-label=Year contenteditable>yyyy</span></div>
	<div role=group aria-label=Code><input maxlength=1><input maxlength=1><input maxlength=1></div>
	<div role=radiogroup aria-label=Size><label><input type=radio name=r>Small</label><label><input type=radio name=r>Large</label></div>
	<label><input type=checkbox id=all>All</label>
	<input aria-label=Late id=late readonly><input aria-label=Town autocomplete=new-password onkeyup="say(value)">
	<script>
	all.indeterminate = true
	c.onclick = () => { d.hidden = false; c.ariaExpanded = true; q.focus() }
	q.oninput = () => l.innerHTML = "<li role=option>" + q.value + "sson<li role=option>" + q.value
	l.onclick = e => { c.textContent = e.target.textContent; d.hidden = true; c.ariaExpanded = false; setTimeout(() => late.readOnly = false, 1200) }
	for (let part of document.querySelectorAll("[role=spinbutton]")) part.onfocus = () => part.textContent = ""
	</script>`)
	p.do(`fill label:"Author", value:"Ursula"`, `expect role:"combobox", name:"Author", value:"Ursula"`,
		`fill label:"Late", value:"AB12"`, `expect label:"Late", value:"AB", match:"substring"`,
		`fill label:"Due", value:"2030-02-03"`, `expect label:"Due", text:"03.02.2030"`,
		`fill label:"Code", value:"407"`, `expect selector:"[maxlength]", nth:2, value:"7"`,
		`fill label:"Size", value:"Large"`, `expect label:"Large", state:"checked"`,
		`fill label:"All", value:"false"`, `expect label:"All", state:"unchecked"`)
	if p.do(`fill label:"Town", value:"Oslo"`).Secret {
		t.Error("a town was taken for a password")
	}
	p.state("Oslo")
	p.fails(`fill label:"Code", value:"40"`, "takes 3 characters")
	p.fails(`expect label:"Late", value:"AB", timeout:100`, `holds "AB12"`)
}

func TestFieldsThatAreLabelledOnlyForTheEye(t *testing.T) {
	t.Parallel()
	p := open(t, `<fieldset><legend>Author</legend><div><div><input id=author></div></div></fieldset>
	<fieldset><legend>Size</legend><input id=width><input id=height></fieldset>
	<div><label>Town</label><input id=town><input id=zip></div>
	<div><label>Tags</label><div id=c role=combobox tabindex=0 aria-controls=l aria-expanded=false>Choose</div></div>
	<div id=l role=listbox hidden><a href=# id=bug>bug<br><i>It is broken</i></a> <a href=# id=idea>idea</a></div>
	<div style="cursor:pointer" title=Undo><button>Undo</button></div><a href=#><i class=icon-gear style="padding:9px"></i></a>
	<div role=menu onclick="say('add')">Add File</div>
	<script>
	c.onclick = () => { l.hidden = false; c.ariaExpanded = true }
	onkeydown = () => { l.hidden = true; c.ariaExpanded = false; say([...l.querySelectorAll(".checked")].map(a => a.id)) }
	l.onclick = e => { e.target.closest("a").classList.toggle("checked"); return false }
	</script>`)
	p.do(`fill label:"Author", value:"Ann"`, `fill role:"textbox", name:"Town", value:"Oslo"`,
		`expect selector:"#author", value:"Ann"`, `expect selector:"#town", value:"Oslo"`,
		`fill label:"Tags", value:"bug"`, `fill label:"Tags", values:["bug","idea"]`, `fill label:"Tags", values:["idea"]`,
		`click role:"menu", name:"Add File"`)
	p.state("bug bug,idea idea add")
	snapshot := p.snapshot()
	p.contains(snapshot, "(width)", "(height)", "(zip)", `button "Undo"`, "(icon-gear)")
	p.lacks(snapshot, `clickable "Undo"`)
}

func TestFillTakesThousandsOfLines(t *testing.T) {
	t.Parallel()
	p := open(t, `<textarea aria-label=CSV oninput="say(value.length)"></textarea><textarea aria-label=Short maxlength=50></textarea>
	<div contenteditable aria-label=Notes></div>`)
	lines := quote(strings.Repeat("a line\n", 4000))
	p.do(`fill label:"CSV", value:`+lines, `fill label:"Notes", value:`+lines)
	p.contains(p.eval(`said.at(-1)`), "28000")
	p.fails(`fill label:"Short", value:`+lines, "at most 50")
	library(t, "codemirror").do(`fill role:"textbox", name:"Code", value:` + quote(strings.Repeat("if (a) {\n  b(\n", 1000)))
}

func TestAStoppedFormSaysWhy(t *testing.T) {
	t.Parallel()
	p := open(t, `<form onsubmit="say('sent'); return false"><input aria-label=Mail type=email required><button>Send</button>
	<button type=button onclick="form.checkValidity()">Check</button></form>`)
	p.lacks(p.do(`click text:"Check"`).Warning, "form")
	p.contains(p.do(`click text:"Send"`).Warning, "did not send the form", `textbox "Mail" is invalid`)
	p.do(`fill label:"Mail", value:"a@b.test"`)
	p.lacks(p.do(`press keys:"Enter"`).Warning, "form")
	p.state("sent")
}

func TestPaste(t *testing.T) {
	t.Parallel()
	p := open(t, `<input aria-label=To onpaste="say(event.clipboardData.getData('text'))"><p>Plain</p>
	<button onclick="fetch('/').then(() => navigator.clipboard.writeText('link-7'))">Share</button>
	<button onclick="old.select(); document.execCommand('copy')">Copy</button><input id=old value=code-9>`)
	p.fails(`paste label:"To"`, "nothing has been copied")
	p.do(`paste label:"To", value:"a "`, `click text:"Share"`, `paste label:"To"`, `click text:"Copy"`, `press label:"To", keys:"Ctrl+v"`,
		`expect label:"To", value:"a link-7code-9"`)
	p.state("a  link-7 code-9")
	p.fails(`paste text:"Plain", value:"x"`, "did nothing with the paste")
}

func TestUploadDropsFilesAndTakesFolders(t *testing.T) {
	t.Parallel()
	p := open(t, `<div ondragover="return false" ondrop="event.dataTransfer.files[0].text().then(say); return false">Drop here</div>
	<input type=file webkitdirectory aria-label=Folder onchange="say([...files].map(f => f.webkitRelativePath).sort())"><p>Plain</p>`)
	for _, name := range []string{"docs/a.txt", "docs/sub/b.txt", "keys/.env"} {
		path := filepath.Join(p.ProjectDir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte("tea"), 0o600))
	}
	p.do(`upload text:"Drop here", files:["docs/a.txt"]`, `wait text:"tea"`, `upload label:"Folder", files:["docs"]`)
	p.state("tea docs/a.txt,docs/sub/b.txt")
	p.fails(`upload label:"Folder", files:["keys"]`, "keys/.env", "dotfile")
	p.fails(`upload label:"Folder", files:["docs/a.txt"]`, "one folder")
	p.fails(`upload text:"Plain", files:["docs/a.txt"], timeout:100`, "took none")
}

func TestDragsLand(t *testing.T) {
	t.Parallel()
	p := open(t, `<style>div { height: 60px }</style><div id=a>Card</div><div id=b>Board</div><div id=held>Held</div><div>Still</div><script>
	// As SortableJS, it becomes draggable only when it is pressed.
	a.onmousedown = () => a.draggable = true
	a.onclick = () => say("clicked")
	b.ondragover = () => false
	b.ondrop = e => say("dropped at " + (e.clientX - b.offsetLeft))
	// As dnd-kit with a delay, it gives up if the pointer moves too soon.
	held.onpointerdown = () => {
	  let timer = setTimeout(() => { onpointerup = () => { say("moved"); onpointerup = null } }, 250)
	  onpointermove = () => clearTimeout(timer)
	}</script>`)
	p.do(`drag text:"Card", to:{text:"Board", x:30, y:5}`, `drag text:"Held", to:{text:"Board"}`)
	p.state("dropped at 30 moved")
	p.contains(p.do(`drag text:"Still", to:{text:"Board"}`).Warning, "moved nothing")
}

func TestFillBeforeAStepAboutTheListOnlyTypes(t *testing.T) {
	t.Parallel()
	fill := journeys.Step{Action: journeys.Fill, Value: new("Oslo")}
	for next, want := range map[string]bool{
		`press keys:"Enter"`: true, `press keys:"ArrowDown Enter"`: true, `click role:"option", nth:0`: true, `click text:"Oslo West"`: true,
		`expect role:"option", count:2`: true, `press keys:"Tab"`: false, `click role:"button", name:"Save"`: false,
		`expect text:"Oslo"`: false, `expect role:"listbox", state:"hidden"`: false,
	} {
		if got := fill.Before(parse(t, next)).TypesOnly; got != want {
			t.Errorf("before %s: TypesOnly is %v", next, got)
		}
	}
}

func TestACodeEditorWithAHiddenInputIsFilledAndChecked(t *testing.T) {
	t.Parallel()
	p := open(t, `<div class=monaco-editor style="position:relative"><textarea id=t aria-label=Code style="position:absolute;z-index:-1"></textarea>
	<pre id=view style="background:#fff;height:90px">old</pre></div><script>
	t.onpaste = e => { e.preventDefault(); view.textContent = e.clipboardData.getData("text") }
	t.oncopy = e => { e.preventDefault(); e.clipboardData.setData("text/plain", view.textContent) }</script>`)
	p.do(`fill label:"Code", value:"if a:\n  tea()"`, `expect label:"Code", text:"tea()"`)
	p.fails(`expect label:"Code", text:"old", timeout:100`, "no match")
}

func TestTextBesideAnAutocompleteIsNotTakenForItsValue(t *testing.T) {
	t.Parallel()
	p := open(t, `<style>input { border: 0 }</style>
	<div style="border:1px solid"><span>USD</span><input aria-label=Currency role=combobox aria-controls=l
		oninput="l.innerHTML = value && '<li role=option>USD'"></div>
	<ul id=l role=listbox onclick="say('chose'); innerHTML = ''"></ul>
	<div style="border:1px solid"><span>Tea</span><input aria-label=Drink role=combobox aria-controls=m
		oninput="m.innerHTML = value && '<li role=option>Teapot'"></div><ul id=m role=listbox></ul>`)
	p.do(`fill label:"Currency", value:"USD"`)
	p.state("chose")
	p.fails(`click selector:"button", text:"USD", timeout:200`, "USD")

	// This list leaves out the value that its field holds.
	p.contains(p.do(`fill label:"Drink", values:["Tea"]`).Warning, "nothing was chosen")
	p.do(`expect label:"Drink", value:"Tea"`)
}
