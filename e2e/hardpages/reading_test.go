package hardpages

import (
	"fmt"
	"image"
	"image/color"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/browserpane/history"
	"porthole/browserpane/outline"
	"porthole/journeys"
)

var refNumber = regexp.MustCompile(`\[e\d+\]`)

func withoutNumbers(text string) string { return refNumber.ReplaceAllString(text, "[e]") }

func TestTheSnapshotsForm(t *testing.T) {
	t.Parallel()
	p := open(t, `<title>Your cart</title><h1>Your cart</h1><nav><ul><li><a href=/>Home</a><li><a href=/x>Teas</a></ul></nav>
	<article><h2>Sencha</h2><p>Only <b>$9</b>.00</p><img alt="A cup" width=20 height=20><button>Add</button></article>
	<form><label>Coupon <input value=SUMMER></label><label for=p>Password</label><input id=p type=password value=hunter2!>
	<label><input type=checkbox checked> Gift</label><textarea aria-label=Note>one
url: two</textarea><button disabled>Pay now</button></form>
	<table><tr><th>Name<th>Total<tr><td><a href=/ann>Ann</a><td>5<td><button>Edit</button></table>`)
	want := "url: " + p.BaseURL + `/
title: Your cart
text "-"
heading "Your cart"
navigation
 link "Home" [e]
 link "Teas" [e]
article "Sencha"
 text "Only $9.00"
 img "A cup"
 button "Add" [e]
textbox "Coupon" [e]: SUMMER
textbox "Password" [e]
checkbox "Gift" [e] checked
textbox "Note" [e]: one\nurl: two
button "Pay now" [e] disabled
table
 row "Name | Total"
 row "Ann | 5"
  link "Ann" [e]
  button "Edit" [e]`
	if got := withoutNumbers(p.snapshot()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOnlyWhatAPersonCouldSeeCounts(t *testing.T) {
	t.Parallel()
	p := open(t, `<div style="visibility:hidden">no1 <b style="visibility:visible">yes1</b></div>
	<div style="display:contents">yes2<p>yes3</p></div><div style="height:0"><p style="position:absolute;top:300px">yes4</p></div>
	<div style="height:20px;overflow:hidden"><p style="position:fixed;top:400px">yes5</p><p style="margin-top:50px">no2</p></div>
	<div style="height:20px;overflow:auto"><p style="margin-top:500px">yes6</p></div><p aria-hidden=true>yes7</p>
	<p hidden>no3</p><p style="opacity:0">no4</p><p style="position:absolute;left:-9999px">no5</p><p style="font-size:0">no6</p>
	<p style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)">no7</p>
	<details><summary>yes8</summary>no8<p>no9</p></details><div style="position:fixed;left:100%">no10</div>
	<div style="max-height:0;overflow:hidden">no11</div><div style="transform:scale(0)">no12</div><template>no13</template>`)
	snapshot := p.snapshot()
	for n := 1; n <= 13; n++ {
		p.lacks(snapshot, fmt.Sprint("no", n))
		p.do(fmt.Sprintf(`expect text:"no%d", state:"hidden", timeout:1`, n))
		if n <= 8 {
			p.contains(snapshot, fmt.Sprint("yes", n))
			p.do(fmt.Sprintf(`expect text:"yes%d", timeout:1`, n))
		}
	}
}

func TestWhatIsBehindAModalIsNotOffered(t *testing.T) {
	t.Parallel()
	const behind = `<main><button onclick="say('behind')">Behind</button><button onclick="say('behind')">Save</button></main>`
	const inside = `<button onclick="say('saved')">Save</button>`
	each(t, map[string]string{
		"dialog": behind + `<dialog id=d>` + inside + `</dialog><script>d.showModal()</script>`,
		"inert":  `<div inert>` + behind + `</div>` + inside,
		"in a script, as Next.js shows its errors": behind + `<script>
			const overlay = document.body.appendChild(document.createElement("script"))
			overlay.style.display = "block"
			overlay.appendChild(document.createElement("x-portal")).attachShadow({mode: "open"}).innerHTML = ` + "`" +
			`<div style="position:fixed;inset:0"><div role=dialog aria-modal=true>` + inside + "</div></div>`</script>",
		"hand-rolled": behind + `<div style="position:fixed;inset:0"><div role=dialog aria-modal=true>` + inside + `</div></div>`,
	}, func(t *testing.T, html string) {
		p := open(t, html)
		p.lacks(p.snapshot(), "Behind")
		p.contains(p.snapshot(), `button "Save"`)
		p.fails(`click text:"Behind", timeout:100`, "covered by")
		p.do(`click text:"Save"`)
		p.state("saved")
	})
	t.Run("Radix", func(t *testing.T) {
		p := library(t, "radix-dialog")
		p.do(`click text:"Edit profile"`)
		p.lacks(p.snapshot(), "Behind")
		p.do(`fill label:"Nickname", value:"Annie"`, `click text:"Save"`)
		p.state("Annie")
		p.contains(p.snapshot(), "Behind")
	})
}

func TestWhatCanBeUsedGetsARef(t *testing.T) {
	t.Parallel()
	p := open(t, `<div id=a>Listener</div><div id=b>Property</div><div style="cursor:pointer"><span>Pointer</span></div><div>Plain</div>
	<button class=close><svg width=9 height=9></svg></button><div style="height:50px;overflow:auto">`+tall+`</div>
	<script>a.addEventListener("click", () => say("a")); b.onclick = () => say("b")</script>`)
	p.contains(withoutNumbers(p.snapshot()), `clickable "Listener" [e]`, `clickable "Property" [e]`, `clickable "Pointer" [e]`,
		`text "Plain"`, `button [e] (close)`, "scroller [e] scrolled 0 of 2950")
	p.do(`click `+p.ref(`clickable "Listener"`), `scroll `+p.ref("scroller")+`, y:100`)
	p.state("a")
	p.contains(p.snapshot(), "scrolled 100 of")
}

func table(rows int) string {
	var html strings.Builder
	for n := 1; n <= rows; n++ {
		fmt.Fprintf(&html, `<tr><td>%d<td>Customer %d<td>c%d@example.com<td>$%d.00<td><button onclick="say(%d)">Open</button>`, n, n, n, n%97, n)
	}
	return "<table>" + html.String() + "</table>"
}

func TestAHugePageGivesABoundedSnapshot(t *testing.T) {
	t.Parallel()
	p := open(t, table(2000)+"<p>"+strings.Repeat("👩‍👩‍👧é", 3000))
	p.do(`scroll text:"Customer 1000"`)
	o := p.outline()
	seen := 0
	for page := 1; ; page++ {
		text, err := o.Render("", page)
		if err != nil {
			break
		}
		if len(text) > outline.MaxSnapshot || !utf8.ValidString(text) {
			t.Fatalf("page %d has %d bytes", page, len(text))
		}
		if seen += strings.Count(text, `button "Open"`); page == 1 {
			p.contains(text[:2000], "scrolled: ", "Customer 1000 ")
			p.contains(text, "ask for page 2")
		}
	}
	if seen != 2000 {
		t.Errorf("the pages have %d rows", seen)
	}
	if last := o.Lines[len(o.Lines)-1].Name; !regexp.MustCompile(`^(👩‍👩‍👧|é)+…$`).MatchString(last) {
		t.Errorf("the text was cut at %q", last[len(last)-30:])
	}
	found, err := o.Render("customer 200", 1)
	must(t, err)
	p.lacks(found, "Customer 2000")
	p.do(`click ref:` + quote(strings.Trim(refNumber.FindString(found), "[]")))
	p.state("200")
}

func TestARepliesChanges(t *testing.T) {
	t.Parallel()
	p := open(t, `<h1>Shop</h1><article><h2>Sencha</h2><p>In stock</p></article><article><h2>Assam</h2><p id=s>In stock</p></article>
	<input aria-label=Code><p id=old>Old</p><button onclick="s.textContent = 'Sold out'; old.remove(); history.pushState(0, '', '?q')">Go</button>`)
	before := p.outline()
	if changes := p.outline().Changes(before, ""); changes != "" {
		t.Errorf("nothing happened, but got %s", changes)
	}
	p.do(`fill label:"Code", value:"x"`, clickGo)
	want := "url: " + p.BaseURL + "/?q\n  article \"Assam\"\n*  text \"Sold out\"\n* textbox \"Code\" [e]: x\n- text \"In stock\"\n- text \"Old\""
	if got := withoutNumbers(p.outline().Changes(before, "")); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestHistoryBeginsBeforeTheFirstScriptAndSurvivesNavigation(t *testing.T) {
	t.Parallel()
	p := open(t, `<script>console.warn("first %s", "line", {a: 1}); fetch("/missing"); Promise.reject(new Error("rejected")); function boom() { null.x } boom()</script>
	<a href=/next onclick="console.log('leaving')">Next</a>`, routes{"/next": browsertest.HTML(`<script>console.error("second page")</script>`)})
	p.do(`click text:"Next"`)
	var log string
	for _, e := range p.Page.Console(p.since) {
		log += fmt.Sprintln(e.Level, e.Uncaught, e.Text, e.Stack)
	}
	for _, r := range p.Page.Requests(p.since) {
		log += fmt.Sprintln(r.Method, strings.TrimPrefix(r.URL, p.BaseURL), r.Outcome())
	}
	p.contains(log, "warn false first line {a: 1}", "error true TypeError", map[bool]string{false: "boom@", true: "boom ("}[browsertest.OnChromium()]+p.BaseURL, "error true Unhandled rejection: Error: rejected",
		"log false leaving", "error false second page", "GET / 200", "GET /missing 404", "GET /next 200")
	p.lacks(log, browsertest.Engine(t).Quirks().InjectedScript)
}

func TestLeavingAPageWithARequestUnderWayIsNoError(t *testing.T) {
	t.Parallel()
	p := open(t, `<a href=/next onclick="fetch('/hang')">Next</a>`, routes{
		"/hang": slow(time.Hour, "", ""), "/next": slow(200*time.Millisecond, "text/html", "<h1>Next</h1>"),
	})
	p.do(`click text:"Next"`, `expect role:"heading"`)
	if entries := p.Page.Console(p.since); len(entries) > 0 || slices.ContainsFunc(p.Page.Requests(p.since), history.Request.Failed) {
		t.Errorf("got %+v and %+v", entries, p.Page.Requests(p.since))
	}
}

func TestPicturesOfAPaneOffScreenAreCurrent(t *testing.T) {
	t.Parallel()
	p := open(t, `<body style="margin:0"><button onclick="document.body.style.background = 'lime'">Go</button>`+tall+`<div id=d style="width:70px;height:30px;background:blue"></div>`)
	p.do(clickGo, `viewport value:"390x844"`)
	shoot := func(options browserpane.ScreenshotOptions, width, minHeight int, want color.RGBA) {
		t.Helper()
		picture, err := p.Page.Screenshot(t.Context(), options)
		must(t, err)
		size := picture.Rect.Size()
		if got := picture.RGBAAt(size.X/2, size.Y/2); got != want || size.X != width || size.Y < minHeight {
			t.Errorf("%+v: got %v in %v", options, got, size)
		}
	}
	lime, blue := color.RGBA{G: 255, A: 255}, color.RGBA{B: 255, A: 255}
	shoot(browserpane.ScreenshotOptions{}, 390, 844, lime)
	shoot(browserpane.ScreenshotOptions{Full: true}, 390, 3030, lime)
	shoot(browserpane.ScreenshotOptions{Target: browserpane.Target{Selector: "#d"}}, 70, 30, blue)

	path, err := p.Page.PDF(t.Context())
	must(t, err)
	defer os.RemoveAll(filepath.Dir(path))
	if data, err := os.ReadFile(path); !strings.HasPrefix(string(data), "%PDF") {
		t.Errorf("no PDF: %v", err)
	}
}

func TestAViewportLargerThanThePaneIsScaledToFit(t *testing.T) {
	t.Parallel()
	pane, driven := browsertest.Drive(t, browsertest.New(t))
	pane.Show(image.Rect(0, 0, 683, 611))
	p := &page{T: t, pane: pane, Performer: journeys.Performer{Page: driven}}
	p.do(`open url:` + quote(serve(t, `<div style="position:fixed;right:0;bottom:30px">`+goButton+`</div>`)))
	for _, size := range []string{"1280x720", "390x844", "1920x1080"} {
		width, _, _ := strings.Cut(size, "x")
		p.do(`viewport value:`+quote(size), clickGo)
		p.contains(p.eval(`matchMedia("(min-width: `+width+`px) and (max-width: `+width+`.9px)").matches`), "true")
	}
	p.state("go go go")
}

func TestMatching(t *testing.T) {
	t.Parallel()
	p := open(t, `<button>Delete account</button><button>Cafe&#x301;&nbsp; au  lait</button><label>Email *<input placeholder="you@example.com:"></label>
	<p>Total: 190</p><p>$18.50</p><p>2<b>40</b></p><p>1,500</p><p><span>Items</span><span>3</span></p><p>抹茶ラテ</p>
	<table><tr><td>Ann<td><button>Edit</button><tr><td>Anna<td><button disabled>Edit</button></table>
	<p data-testid=order data-id=A7>Order <i>A7</i></p><input type=submit value=Send>`)
	p.do(`expect role:"button", name:"CAFÉ AU LAIT"`, `expect label:"email"`, `expect placeholder:"you@example.com"`, `expect text:"delete"`,
		`expect text:"190"`, `expect text:"$18.50"`, `expect text:"240"`, `expect text:"3"`, `expect text:"抹茶"`, `hover text:"Send"`,
		`expect role:"row", text:"Ann", count:1`, `expect role:"button", within:{role:"row", text:"Anna"}, state:"disabled"`,
		`expect name:"Edit", role:"button", nth:0, state:"enabled"`, `expect text:"90", match:"substring"`,
		`expect text:"^total: \\d+$", match:"regex"`, `expect role:"button", name:"Delete", count:0`, `expect testid:"order", text:"order a7"`)
	for _, step := range []string{
		`hover text:"Delete"`, `expect text:"90"`, `expect text:"$18"`, `expect text:"50"`, `expect text:"40"`, `expect text:"500"`,
		`expect text:"Total", match:"exact"`, `expect text:"Ann", state:"hidden"`, `expect role:"row", count:1`, `expect role:"row", nth:2`,
		`expect role:"button", name:"Edit", state:"enabled"`, `expect text:"x", within:{testid:"none"}, state:"hidden"`,
		`expect text:"x", within:{role:"row"}, count:0`, `expect text:"Send", state:"unchecked"`, `expect label:"Email", value:"x"`,
	} {
		p.fails(step + `, timeout:1`)
	}
	p.fails(`expect testid:"order", text:"B8", timeout:1`, `the page shows "Order A7"`)
	p.fails(`expect selector:"p["`, "not a CSS selector")
	p.fails(`expect text:"(", match:"regex"`, "not a regular expression")
	for step, want := range map[string]string{
		`extract testid:"order"`: "Order A7", `extract testid:"order", attribute:"data-id"`: "A7", `extract urlPattern:"^(\\w+):"`: "http",
	} {
		if got := p.do(step).Value; got != want {
			t.Errorf("%s: got %q", step, got)
		}
	}
}

func TestARequestCheckCountsOnlyTheLastInputs(t *testing.T) {
	t.Parallel()
	p := open(t, `<button onclick="fetch('/orders?x=1', {method: 'POST'})">Go</button><button>Idle</button>`, routes{
		"/orders": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) },
	})
	p.do(clickGo, `expect request:"POST /orders 201"`, `expect request:"/orders?x=1"`)
	p.fails(`expect request:"POST /orders 200", timeout:1`, "POST /orders?x=1 201")
	p.fails(`expect request:"GET /orders", timeout:1`)
	p.do(`click text:"Idle"`)
	p.fails(`expect request:"POST /orders 201", timeout:1`, "no request was made")
}
