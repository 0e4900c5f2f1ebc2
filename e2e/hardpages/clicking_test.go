package hardpages

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
)

const (
	goButton = `<button onclick="say('go')">Go</button>`
	clickGo  = `click role:"button", name:"Go"`
	tall     = `<div style="height:3000px"></div>`
	// Any click that lands elsewhere shows in the state.
	strict = `<script>addEventListener("click", (e) => { if (!e.composedPath()[0].closest("[onclick]")) say("stray") })</script>`
)

func TestTheTargetGetsExactlyOneClick(t *testing.T) {
	t.Parallel()
	each(t, map[string]string{
		"below the fold":          tall + goButton + tall,
		"with smooth scrolling":   `<style>html { scroll-behavior: smooth }</style>` + tall + goButton,
		"in an inner scroller":    `<div style="height:100px;overflow:auto">` + tall + goButton + tall + `</div>`,
		"under a sticky header":   `<div style="position:sticky;top:0;height:60vh;background:red;z-index:1"></div>` + goButton + tall + `<script>scrollTo(0, 300)</script>`,
		"wrapped over two lines":  `<p style="width:300px;line-height:40px"><span style="display:inline-block;width:270px"></span><a role=button aria-label=Go onclick="say('go')">ab cd</a>`,
		"scaled and rotated":      `<div style="margin:200px;width:50px;transform:rotate(45deg) scale(0.4)">` + goButton + `</div>`,
		"with a control inside":   `<div role=button aria-label=Go style="text-align:center" onclick="say('go')"><a href=# onclick="say('delete')">Delete</a></div>`,
		"half covered":            `<button style="width:200px" onclick="say('go')">Go</button><div style="position:fixed;inset:0 auto 0 0;width:140px"></div>`,
		"covered for a while":     goButton + `<div id=veil style="position:fixed;inset:0"></div><script>setTimeout(() => veil.remove(), 700)</script>`,
		"covered on approach":     `<button onclick="say('go')" onmouseover="onmouseover = null; veil.hidden = false; setTimeout(() => veil.remove(), 200)">Go</button><div id=veil hidden style="position:fixed;inset:0"></div>`,
		"disabled for a while":    `<button id=b disabled onclick="say('go')">Go</button><script>setTimeout(() => b.disabled = false, 700)</script>`,
		"sliding in":              `<style>@keyframes in { from { margin-left: 900px } }</style><div style="animation: in 900ms linear">` + goButton + `</div>`,
		"moved by a script":       `<div id=d>` + goButton + `</div><script>let x = 600, t = setInterval(() => { d.style.marginLeft = (x -= 20) + "px"; x || clearInterval(t) }, 16)</script>`,
		"pulsing for ever":        `<style>@keyframes p { to { scale: 1.1 } } button { animation: p 300ms infinite alternate }</style>` + goButton,
		"re-rendered":             `<div id=d></div><script>setInterval(() => d.innerHTML = ` + "`" + goButton + "`" + `, 150)</script>`,
		"in nested shadow roots":  `<div id=d></div><script>let inner = document.createElement("p"); d.attachShadow({mode: "open"}).append(inner); inner.attachShadow({mode: "open"}).innerHTML = ` + "`" + goButton + "`" + `</script>`,
		"slotted into its button": `<p id=d onclick>Go</p><script>d.attachShadow({mode: "open"}).innerHTML = "<button onclick=\"say('go')\"><slot></slot></button>"</script>`,
		"with a hidden twin":      `<button hidden>Go</button><button style="opacity:0">Go</button><div style="height:0;overflow:hidden"><button>Go</button></div>` + goButton,
	}, func(t *testing.T, html string) {
		p := open(t, strict+html)
		p.do(clickGo)
		p.state("go")
	})
}

func TestAnObstacleIsNamedAndNothingIsClicked(t *testing.T) {
	t.Parallel()
	each(t, map[string][2]string{
		"cover":     {goButton + `<div class=cookie-bar style="position:fixed;inset:0"><p style="height:100%;margin:0">Cookies</p></div>`, `covered by <div class="cookie-bar"> for 300 ms`},
		"disabled":  {`<fieldset disabled>` + goButton + `</fieldset>`, "it is disabled for 300 ms"},
		"no events": {`<div style="pointer-events:none">` + goButton + `</div>`, "pointer-events"},
		"absent":    {`<button>Got it</button>`, `no match for 300 ms; the page shows button "Got it"`},
		"several":   {`<li>Ann ` + goButton + `<li>Bob ` + goButton, `2 matches: button "Go" [e`},
	}, func(t *testing.T, c [2]string) {
		p := open(t, strict+c[0])
		p.fails(clickGo+`, timeout:300`, c[1])
		p.state("-")
	})
}

func TestAClickThatSlipsIsUncertain(t *testing.T) {
	t.Parallel()
	p := open(t, `<input aria-label=Name onblur="hint.hidden = false"><p id=hint hidden style="height:100px">Too short</p><p>`+goButton)
	p.do(`fill label:"Name", value:"a"`)
	if _, err := p.Perform(t.Context(), parse(t, clickGo)); !errors.As(err, new(*browserpane.UncertainError)) {
		t.Errorf("got %v", err)
	}
}

func TestAButtonIsClickedOnceItHasHydrated(t *testing.T) {
	t.Parallel()
	files := http.FileServer(http.Dir(libraries))
	p := visit(t, browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/hydrate.js") {
			delay(r, 700*time.Millisecond)
		}
		files.ServeHTTP(w, r)
	})), "/hydrate.html")
	p.do(`click text:"Add one"`)
	p.state("1")
}

func TestAButtonIsClickedOnceItHasItsHandler(t *testing.T) {
	t.Parallel()
	p := open(t, `<button id=b>Go</button><script>setTimeout(() => b.addEventListener("click", () => say("go")), 900)</script>`)
	p.do(clickGo)
	p.state("go")
}

func TestMenus(t *testing.T) {
	t.Parallel()
	t.Run("opening on pointerdown", func(t *testing.T) {
		p := library(t, "radix-menu")
		p.do(`click role:"button", name:"Actions"`, `click role:"menuitem", name:"Duplicate"`)
		p.state("Duplicate")
	})
	t.Run("opening on hover", func(t *testing.T) {
		p := open(t, `<style>nav button { display: none } nav:hover button { display: block }</style><nav><b>More</b>`+goButton+`</nav>`)
		p.do(`expect text:"Go", state:"hidden"`, `hover text:"More"`, clickGo)
		p.state("go")
	})
}

func TestANativePickerBlocksNothing(t *testing.T) {
	t.Parallel()
	each(t, map[string]string{
		"select": `<select id=x><option>A<option>B</select>`, "date": `<input id=x type=date>`, "colour": `<input id=x type=color>`,
		"file": `<input id=x type=file>`, "list": `<input id=x list=l><datalist id=l><option>A</datalist>`,
		"print": `<button id=x onclick="print()">Print</button>`, "invalid form": `<form><input required><button id=x>Send</button></form>`,
		"fullscreen": `<button id=x onclick="document.documentElement.requestFullscreen().catch(() => {})">Big</button>`,
	}, func(t *testing.T, html string) {
		p := open(t, html+`<input aria-label=Name>`+goButton)
		p.do(`click selector:"#x"`, `click selector:"#x", button:"right"`, `type label:"Name", value:"ab"`, `expect label:"Name", value:"ab"`, clickGo)
		p.state("go")
	})
}

func TestHoverReachesWhatCannotBeClicked(t *testing.T) {
	t.Parallel()
	p := open(t, `<span onpointerenter="say('tip')"><button disabled>Off</button></span>`)
	p.do(`hover text:"Off"`, `hover text:"Off"`)
	p.state("tip")
}

func TestACanvasGetsTrustedEventsAtAPosition(t *testing.T) {
	t.Parallel()
	p := open(t, `<canvas id=c style="position:absolute;left:100px;top:50px"></canvas><script>
	for (const type of ["click", "dblclick", "contextmenu"]) c.addEventListener(type, (e) => say([type, e.isTrusted, e.offsetX, e.offsetY, e.shiftKey ? "shift" : ""].join()))
	</script>`)
	p.do(`click selector:"canvas", x:30, y:40`, `click x:110, y:60, modifiers:["Shift"]`, `click selector:"canvas", x:1, y:2, clicks:2`,
		`click `+p.ref("canvas")+`, x:5, y:5, button:"right"`, `click x:110, y:60`)
	p.state("click,true,30,40, click,true,10,10,shift click,true,1,2, click,true,1,2, dblclick,true,1,2, contextmenu,true,5,5, click,true,10,10,")
}

func TestFrames(t *testing.T) {
	t.Parallel()
	inner := browsertest.Serve(t, tall+`<input aria-label=Card><button onclick="this.textContent = 'Paid ' + document.querySelector('input').value">Pay</button>`)
	p := open(t, tall+`<iframe title=Outer src=/middle style="border:25px solid;padding:30px;width:500px;height:400px"></iframe>
	<iframe srcdoc="<button onclick='top.say(1)'>Inline</button>"></iframe>
	<iframe id=f></iframe><script>f.contentDocument.body.innerHTML = "<button onclick='top.say(2); frameElement.remove()'>Close</button>"</script>`, routes{
		"/middle": browsertest.HTML(`<p>Middle</p><iframe src="` + inner + `" style="border:17px solid;padding:11px;margin:40px"></iframe>`),
	})
	p.do(`fill label:"Card", value:"42"`, `type value:"7"`, `click `+p.ref(`button "Pay"`),
		`expect text:"Paid 427", within:{selector:"iframe[title=Outer]"}`, `expect role:"button", count:3`,
		`click role:"button", nth:1`, `click text:"Close"`)
	p.state("1 2")
	p.contains(p.snapshot(), "iframe \"Outer\"\n text \"Middle\"\n iframe\n  textbox \"Card\"")
}

func TestRefs(t *testing.T) {
	t.Parallel()
	t.Run("a reused node of a virtual list is stale", func(t *testing.T) {
		p := library(t, "virtual")
		row, remove := p.ref(`button "Row`), p.ref(`button "Delete"`)
		p.do(`scroll testid:"scroller", y:3000`)
		p.fails(`click `+row, "stale ref")
		p.fails(`click `+remove, "stale ref")
		p.do(`click role:"button", name:"Delete", within:{role:"listitem", text:"Row 102"}`)
		p.state("Deleted 102")
	})
	t.Run("a node that now stands for the next item is stale", func(t *testing.T) {
		item := `<div><span>Item N</span> <button onclick="let s = document.querySelectorAll('span'); s[0].textContent = s[1].textContent; s[1].parentNode.remove()">Delete</button></div>`
		p := open(t, `<main>`+strings.Replace(item, "N", "1", 1)+strings.Replace(item, "N<", "2<", 1)+`</main>`)
		first := p.ref(`button "Delete"`)
		p.do(`click ` + first)
		p.fails(`click `+first, "stale ref")
	})
	t.Run("a counter keeps its ref", func(t *testing.T) {
		p := open(t, `<button onclick="this.textContent = 'Count ' + ++this.value">Count 0</button><button>Other</button>
		<table><tr><td>Sencha<td id=n>1<td><button onclick="n.textContent++">More</button><tr><td>Assam<td>1<td><button>More</button></table>`)
		counter, more := p.ref(`button "Count`), p.ref(`button "More"`)
		p.do(`click `+counter, `click `+counter, `click `+more, `click `+more, `expect text:"Count 2"`, `expect selector:"#n", text:"3"`)
	})
	t.Run("every ref is stale after a navigation, and none is used again", func(t *testing.T) {
		p := open(t, goButton)
		old := p.ref("button")
		p.do(`reload`)
		if p.ref("button") == old {
			t.Error("a ref was used again")
		}
		p.fails(`click `+old, "stale ref")
		p.state("-")
	})
}

func TestDialogs(t *testing.T) {
	t.Parallel()
	p := open(t, `<button onclick="alert('Hi'); say('after')">Alert</button><button onclick="say(confirm('Sure?'))">Confirm</button>
	<button onclick="say(prompt('Name?', 'Ann'))">Prompt</button><input aria-label=Asks oninput="say(confirm(value))">
	<a href=/next onclick="onbeforeunload = (e) => e.preventDefault()">Leave</a>`, routes{"/next": browsertest.HTML(`<h1>Next</h1>`)})
	p.do(`click text:"Alert"`)
	p.fails(`click text:"Confirm"`, `a dialog is open: alert "Hi"`)
	p.do(`dialog accept:true`, `click text:"Confirm"`, `dialog accept:false`, `click text:"Prompt"`, `dialog accept:true, value:"Bob"`,
		`click text:"Prompt"`, `dialog accept:true`, `fill label:"Asks", value:"x"`, `dialog accept:true`, `click text:"Confirm"`)
	must(t, p.pane.AnswerDialog(true, ""))
	p.state("after false Bob Ann true true")
	p.fails(`dialog accept:true, timeout:100`, "no dialog is open")

	p.do(`click text:"Leave"`, `dialog accept:false`, `expect url:"/"`, `open url:"/next"`, `dialog accept:false`, `expect url:"/"`,
		`click text:"Leave"`, `dialog accept:true`)
	p.contains(p.Page.State().URL, "/next")

	p.Page.SetAutoDismiss(true)
	p.do(`back`, `click text:"Confirm"`)
	p.state("false")
}

func TestAPopupKeepsItsOpener(t *testing.T) {
	t.Parallel()
	p := open(t, `<button onclick="window.open('/popup')">Sign in</button><a href=/popup target=_blank>Link</a>`, routes{
		"/popup": browsertest.HTML(`<button onclick="opener.say('signed in'); window.close()">Allow</button>`),
	})
	p.do(`click text:"Sign in"`)
	if state := p.pane.State(); len(state.Tabs) != 2 || !strings.HasSuffix(state.URL, "/popup") {
		t.Fatalf("the person sees %+v", state)
	}
	p.do(`tab value:"1"`, `expect url:"/"`, `tab value:"last"`, `click text:"Allow"`)
	p.state("signed in")
	p.do(`click text:"Link"`, `expect url:"/popup"`, `tab value:"close"`, `tab value:"new"`, `open url:"/popup"`, `expect text:"Allow"`)
	p.fails(`tab value:"3"`, "no tab 3")
}

func TestADownloadIsKept(t *testing.T) {
	t.Parallel()
	p := open(t, `<a href=/report>Report</a> <a href=/report target=_blank>Aside</a> <a href=#>Nothing</a>
	<button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['made here'])), download: '../note.txt'}).click()">Make</button>`, routes{
		"/report": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", `attachment; filename="orders.csv"`)
			_, _ = io.WriteString(w, "id,total\n7,190\n")
		},
	})
	for _, c := range [][2]string{{"Report", "id,total\n7,190\n"}, {"Aside", "id,total\n7,190\n"}, {"Make", "made here"}} {
		path := p.do(`download text:` + quote(c[0])).Value
		t.Cleanup(func() { _ = os.RemoveAll(filepath.Dir(path)) })
		if data, err := os.ReadFile(path); string(data) != c[1] {
			t.Errorf("%s: %s holds %q, %v", c[0], path, data, err)
		}
	}
	p.do(`open url:"/report"`, `expect file:"orders.csv", text:"190"`, `expect text:"Report"`)
	p.fails(`expect file:"orders.csv", text:"90", timeout:100`, "the file begins")
	p.fails(`expect file:"/etc/hostname", timeout:100`, "has been downloaded")
	p.fails(`download text:"Nothing", timeout:200`, "no download came")
}

func TestAnUploadNeverOpensTheChooser(t *testing.T) {
	t.Parallel()
	p := open(t, `<body onchange="Promise.all([...event.target.files].map(async (f) => say(f.name + ':' + f.size + ':' + await f.text())))">
	<label>Plain <input type=file></label><input type=file id=h hidden><button onclick="h.click()">Browse</button>
	<form method=post action=/upload enctype=multipart/form-data><label>Posted <input type=file name=f></label><button>Send</button></form>`, routes{
		"/upload": func(w http.ResponseWriter, r *http.Request) {
			if file, _, err := r.FormFile("f"); err == nil {
				_, _ = io.Copy(w, file)
			}
		},
	})
	outside := filepath.Join(t.TempDir(), "outside.txt")
	for _, path := range []string{"a %20.txt", "b.txt", "c.txt", ".env", ".git/config"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(p.ProjectDir, path)), 0o700))
		must(t, os.WriteFile(filepath.Join(p.ProjectDir, path), []byte("tea"), 0o600))
	}
	must(t, os.WriteFile(outside, nil, 0o600))
	must(t, os.Symlink(outside, filepath.Join(p.ProjectDir, "link.txt")))
	must(t, os.Symlink(".env", filepath.Join(p.ProjectDir, "env.txt")))

	p.do(`upload label:"Plain", files:["a %20.txt"]`, `upload text:"Browse", files:["b.txt"]`, `upload selector:"#h", files:["c.txt"]`, `click text:"Browse"`)
	p.state("a %20.txt:3:tea b.txt:3:tea c.txt:3:tea")
	for file, why := range map[string]string{".env": "dotfile", ".git/config": "dotfile", "env.txt": "dotfile", "link.txt": "outside", outside: "outside", "none": "no such file"} {
		p.fails(`upload label:"Plain", files:[`+quote(file)+`]`, why)
	}
	p.do(`upload label:"Posted", files:["b.txt"]`, `click text:"Send"`, `expect text:"tea"`)
}

func TestDrags(t *testing.T) {
	t.Parallel()
	const zone = `<div id=zone style="margin:200px;padding:40px">Done</div>`
	each(t, map[string]string{
		"HTML5": `<div draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</div>` + zone +
			`<script>zone.ondragover = () => false; zone.ondrop = (e) => say(e.dataTransfer.getData("text/plain"))</script>`,
		"pointer": `<div id=card style="user-select:none">Card</div>` + zone + `<script>let moves = -99
			card.onpointerdown = () => moves = 0; onpointermove = (e) => moves += e.buttons
			onpointerup = (e) => say(moves > 2 && e.isTrusted && e.target == zone ? "card" : "missed")</script>`,
	}, func(t *testing.T, html string) {
		p := open(t, html)
		p.do(`drag text:"Card", to:{text:"Done"}`)
		p.state("card")
	})
}

func TestACleanStartForgetsWhereThePointerWas(t *testing.T) {
	t.Parallel()
	p := open(t, `<style>nav button { display: none } nav:hover button { display: block }</style><nav><b>More</b>`+goButton+`</nav>`)
	p.do(`hover text:"More"`)
	must(t, p.Page.Reset(t.Context()))
	p.do(`open url:"/"`, `scroll y:1`, `expect text:"Go", state:"hidden", timeout:500`)
}

func TestAClicksModifiersArePressedAndReleased(t *testing.T) {
	t.Parallel()
	p := open(t, `<button onclick="say('click')">Go</button>
	<script>onkeydown = onkeyup = (e) => say([e.type, e.key, e.shiftKey].join(":"))</script>`)
	p.do(`click text:"Go", modifiers:["Shift"]`, `expect text:"keydown:Shift:true click keyup:Shift:false"`)
}
