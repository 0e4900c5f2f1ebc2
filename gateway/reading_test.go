package gateway

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/net/websocket"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/browserpane/history"
)

func TestEveryReplyAboutAHugePageIsBounded(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.thread.SetFullAccess(true)
	_, first := f.open(`<nav><button onclick="draw('new')">Redraw</button></nav><table></table><script>
		const long = "ä".repeat(3000)
		function draw(word) {
			document.querySelector("table").innerHTML = Array.from({length: 2000}, (_, i) =>
				"<tr><td>" + word + " row " + i + "<td><button>Edit " + i + "</button>").join("")
			for (let i = 0; i < 50; i++) console.error(i, long)
		}
		draw("old")</script>`)
	f.contains(first, "page 1 of", "ask for page 2", "scrolled: 0 of")
	for _, text := range []string{
		first,
		f.call("browser_snapshot", `{"page":2}`).ok("page 2 of"),
		f.call("browser_snapshot", `{"format":"json"}`).ok(`"pages"`),
		f.call("browser_click", `{"text":"Redraw"}`).ok("more new lines", "more errors"),
		f.call("browser_act", `{"steps":[{"action":"reload"},{"action":"extract","selector":"table"}]}`).ok("left out"),
		f.call("browser_console", `{"limit":1000}`).ok("earlier left out"),
		f.call("browser_inspect", `{"selector":"table"}`).ok(),
		f.call("browser_inspect", `{"fields":{"a":"table","b":"tr","c":"body","d":"td"}}`).ok(),
	} {
		if len(text) >= 16_000 || strings.ContainsRune(text, '\uFFFD') {
			t.Errorf("a reply of %d bytes, or with half a character: %s…", len(text), text[:80])
		}
	}
	f.lacks(f.call("browser_snapshot", `{"find":"row 1999"}`).ok("Edit 1999"), "Edit 1998")
	f.lacks(f.call("browser_snapshot", `{"selector":"nav"}`).ok("Redraw"), "Edit")
}

func TestInspectAndPictures(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.open(`<body style="margin:0;height:5000px"><div id=box style="position:absolute;left:30px;top:40px;width:200px;height:50px;background:red">Tea</div>
		<select aria-label=Size><option value=s>Small<option selected>Large</select><li>a<li>b`)
	f.call("browser_inspect", `{"text":"Tea"}`).ok("count: 1", "box: 30,40 200x50", "background-color: rgb(255, 0, 0)", `html: <div id="box"`)
	f.call("browser_inspect", `{"label":"Size"}`).ok(`options: "Small"="s", "Large" selected`)
	f.call("browser_inspect", `{"role":"listitem"}`).ok("count: 2", "matches: ")
	f.call("browser_inspect", `{"text":"Coffee"}`).ok("count: 0")
	f.call("browser_inspect", `{"fields":{"items":"li","none":"h1"}}`).ok("items: \"a\", \"b\"\nnone: no match")
	f.call("browser_inspect", `{}`).fails("either a target or fields")

	picture := func(arguments string) image.Image {
		result := f.call("browser_screenshot", "%s", arguments).wait()
		if result.IsError {
			t.Fatal(textOf(result))
		}
		return must(png.Decode(bytes.NewReader(result.Content[1].(*mcp.ImageContent).Data)))
	}
	view, box, full := picture(`{}`), picture(`{"selector":"#box"}`), picture(`{"full":true}`)
	if view.Bounds().Size() != browserpane.DefaultViewport || box.Bounds().Size() != image.Pt(200, 50) || full.Bounds().Dy() != 1920 {
		t.Errorf("the pictures are %v, %v and %v", view.Bounds(), box.Bounds(), full.Bounds())
	}
	if red, green, _, _ := box.At(190, 45).RGBA(); red != 0xffff || green != 0 {
		t.Errorf("the element's picture shows %v", box.At(190, 45))
	}
	pdf := must(os.ReadFile(strings.TrimPrefix(f.call("browser_screenshot", `{"pdf":true}`).ok(), "pdf: ")))
	f.contains(string(pdf[:8]), "%PDF")
}

func TestConsoleAndNetwork(t *testing.T) {
	t.Parallel()
	f := newFixture(t, func(config *Config) {
		config.ServerSide = func(_ context.Context, r history.Request) string { return "SQL of " + r.Method }
	})
	_, snapshot := f.open(`<script src="data:text/javascript,"></script><script>
		console.log("tick"); console.log("tick"); console.warn("low stock")
		fetch("/fail", {method: "POST", body: "tea=2"}).then(function order() { throw new Error("sold out") })</script>`)
	f.contains(snapshot, "POST /fail 500", "sold out")
	f.call("browser_console", `{}`).ok("log: tick (2 times)", "warn: low stock", "sold out", "at order (")
	f.lacks(f.call("browser_console", `{"level":"warn"}`).ok("low stock", "sold out"), "tick")
	f.lacks(f.call("browser_console", `{"find":"STOCK low"}`).ok("low stock"), "tick", "sold out")
	f.call("browser_console", `{"after":9999}`).ok("no console lines")

	f.call("browser_network", `{}`).ok("GET / 200", "POST /fail 500")
	var id int
	must(fmt.Sscanf(f.call("browser_network", `{"failed":true}`).ok(), "#%d POST", &id))
	f.call("browser_network", `{"id":%d}`, id).ok("request body:\n  tea=2", "response body:\n  no stock", "Content-Type: text/plain", "server:\n  SQL of POST")
	f.call("browser_network", `{"id":9999}`).fails("no request #9999")
}

func TestCookiesOfflineAndProfiles(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.thread.SetFullAccess(true)
	f.open(`<button onclick="fetch('/hit/ping').catch(() => out.textContent = 'Offline')">Ping</button>
		<p id=out></p><script>out.textContent = document.cookie.includes("who=") ? "Signed in" : "Guest"</script>`)
	do := func(arguments string) pending { return f.call("browser_context", `{"action":%s}`, arguments) }
	do(`"offline","on":true`).ok("offline: on")
	f.call("browser_click", `{"text":"Ping"}`).ok("Offline")
	do(`"offline"`).fails(`needs "on"`)
	do(`"offline","on":false`).ok()
	f.wantHits()
	do(`"set_cookie","name":"who","value":"customer"`).ok()
	do(`"set_cookie","name":"who","value":"customer","domain":"remote.example"`).fails("not a local address")

	t.Log("creating and deleting ask every time, even in Full access")
	do(`"create_profile","name":"admin","value":"Sees orders."`).answered(AllowForThread).fails("did not allow")
	do(`"create_profile","name":"admin","value":"Sees orders."`).answered(AllowOnce).ok()
	do(`"create_profile","name":"admin"`).fails("exists already")
	do(`"create_profile","name":"../x"`).fails("cannot name a profile")
	do(`"describe_profile","name":"admin","value":"Can refund."`).ok()
	do(`"profiles"`).ok(`"shared" (current)`, "profile \"admin\": Sees orders.\n  Can refund.")
	do(`"use_profile","name":"admin"`).ok("profile: admin", "Guest")
	do(`"use_profile","name":"shared"`).ok()
	f.call("browser_open", `{"url":"/"}`).ok("Signed in")
	do(`"clear_cookies"`).ok("cleared 1 cookie")

	t.Log("a marked profile asks at each use, however the agent gets there")
	if err := f.browser.SaveProfile(browserpane.ProfileInfo{Name: "admin", Confirm: true}); err != nil {
		t.Fatal(err)
	}
	do(`"use_profile","name":"admin"`).answered(Deny).fails()
	f.equal(f.pane.State().Profile, browserpane.SharedProfile)
	do(`"use_profile","name":"admin"`).answered(AllowOnce).ok("Guest")
	f.call("browser_snapshot", `{}`).ok()
	f.thread.Interrupt()
	f.call("browser_snapshot", `{}`).answered(Deny).fails()
	f.call("browser_act", `{"steps":[{"action":"tab","value":"1"}]}`).ok()
	f.call("browser_act", `{"steps":[{"action":"tab","value":"2"},{"action":"click","text":"Ping"}]}`).answered(Deny).fails("completed 1 of 2")
	f.call("browser_act", `{"steps":[{"action":"tab","value":"1"}]}`).ok()
	f.lacks(f.call("browser_act", `{"steps":[{"action":"tab","value":"2"}]}`).answered(Deny).ok(), "Guest")
	f.wantHits()

	do(`"delete_profile","name":"admin"`).answered(AllowOnce).ok()
	do(`"use_profile","name":"admin"`).fails("no named profile")
}

func TestASocketsFramesComeWithItsRequest(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	echo := browsertest.ServeHandler(t, websocket.Handler(func(socket *websocket.Conn) { _, _ = io.Copy(socket, socket) }))
	f.open(`<p id=out></p><script>const socket = new WebSocket("ws` + strings.TrimPrefix(echo, "http") + `/live")
		socket.onopen = () => socket.send("sencha"); socket.onmessage = event => out.textContent = event.data</script>`)
	f.call("browser_act", `{"steps":[{"action":"wait","text":"sencha","timeout":60000}]}`).ok()
	var id int
	must(fmt.Sscanf(f.call("browser_network", `{"find":"/live"}`).ok(), "#%d", &id))
	f.call("browser_network", `{"id":%d}`, id).ok("sent: sencha", "received: sencha")
}
