package released

import "strings"

// page has something for each action. A recording was made on it, so it may only grow.
const page = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Cart</title><h1>Your cart</h1>
<a href="/orders/42">Last order</a> <a href="/receipt.txt" download>Receipt</a>
<article><h2>Sencha</h2><button onclick="total.textContent = '$6.00'; console.warn('added')">Add</button></article>
<article><h2>Oolong</h2><button>Add</button></article>
<form onsubmit="fetch('/coupon', {method: 'POST'}).then(() => total.textContent = code.value + ' $5.40'); return false">
<label>Coupon <input id="code" placeholder="Code"></label></form>
<label>Size <select><option>Small<option>Large</select></label> <label><input type="checkbox"> Gift</label>
<label>Photo <input type="file"></label>
<button onclick="this.textContent = confirm('Sure?') ? 'Emptied' : 'Kept'">Empty</button>
<button onclick="document.cookie = 'who=Ann'; who.textContent = 'Hello Ann'">Sign in</button><p id="who"></p>
<p draggable="true" ondragstart="event.dataTransfer.setData('text', 'x')">Leaf</p>
<p ondragover="event.preventDefault()" ondrop="this.textContent = 'Brewing'; return false">Pot</p>
<p data-testid="total" id="total">$0.00</p><script>if (document.cookie) who.textContent = "Hello Ann"</script>`

// inputs are the project's files at the start.
var inputs = map[string]string{
	"photo.txt": "a photo",
	"wrong.json": `{"version": 1, "name": "Wrong", "description": "Fails.", "steps": [{"action": "open", "url": "/"},
		{"action": "expect", "testid": "total", "text": "$9.00", "timeout": 200}]}`,
	"chrome.json": `{"title": "Recorded", "steps": [{"type": "navigate", "url": "SITE/"},
		{"type": "change", "value": "SUMMER", "selectors": [["aria/Coupon"], ["#code"]]}, {"type": "keyDown", "key": "Enter"},
		{"type": "keyUp", "key": "Enter"}, {"type": "waitForElement", "selectors": [["text/$5.40"]]}]}`,
	".porthole/config.json": `{"version": 1, "servers": [{"name": "web", "url": "SITE"}], "checks": ["true"], "logs": ["*.log"],
		"worktree": {"copy": [".env"], "setup": "true"}}`,
}

// script is a program as a user of the next release might write it. SITE stands for the address of page.
func script() (calls []call) {
	command := func(args ...string) { calls = append(calls, call{Command: args}) }
	tool := func(name, arguments string) { calls = append(calls, call{Tool: name, Arguments: arguments}) }
	act := func(steps string) { tool("browser_act", `{"steps": [`+steps+`]}`) }

	for _, name := range []string{
		"", "open", "mcp", "run", "browser", "doctor", "version", "turn", "turn start", "turn end", "journey", "journey list",
		"journey check", "journey import", "journey export", "journey secret", "journey schema",
	} {
		command(append(strings.Fields(name), "--help")...)
	}
	command("version")
	command("--version")
	command("journey", "schema")
	command("run", "--json")
	command("run", "--no-such-flag")
	command("turn", "start", "--session", "one", "--project", ".")
	command("turn", "end", "--session", "one")
	tool(listTools, "")

	tool("browser_open", `{"url": "SITE/", "find": "cart"}`)
	tool("browser_snapshot", `{"selector": "form", "page": 1, "format": "text"}`)
	tool("browser_snapshot", `{"format": "json"}`)
	tool("browser_click", `{"role": "button", "name": "Add", "within": {"role": "article", "name": "Sencha"}, "button": "left", "clicks": 1, "timeout": 20000}`)
	tool("browser_fill", `{"label": "Coupon", "value": "SUM"}`)
	act(`{"action": "type", "placeholder": "Code", "value": "MER"}, {"action": "press", "keys": "Enter"},
		{"action": "expect", "request": "POST /coupon 200"}, {"action": "wait", "text": "SUMMER"},
		{"action": "extract", "testid": "total", "as": "total"}, {"action": "fill", "label": "Size", "values": ["Large"]},
		{"action": "fill", "label": "Gift", "value": "true"}, {"action": "expect", "label": "Gift", "state": "checked"},
		{"action": "hover", "text": "Oolong"}, {"action": "upload", "label": "Photo", "files": ["photo.txt"]},
		{"action": "expect", "role": "article", "count": 2}, {"action": "expect", "role": "heading", "name": "^Your", "match": "regex"}`)
	tool("browser_inspect", `{"testid": "total"}`)
	tool("browser_inspect", `{"fields": {"heading": "h1", "total": "#total"}}`)
	tool("browser_screenshot", `{"full": true}`)
	tool("browser_screenshot", `{"role": "article", "nth": 1}`)
	tool("browser_screenshot", `{"pdf": true}`)
	tool("browser_console", `{"level": "warn", "find": "added", "after": 0, "limit": 5}`)
	tool("browser_network", `{"find": "coupon", "all": true, "limit": 5}`)
	tool("browser_network", `{"id": 1}`)
	tool("browser_network", `{"failed": true}`)
	tool("browser_network", `{"har": true}`)
	tool("browser_network", `{"server": true}`)
	tool("journey_draft", `{"op": "view", "from": 2}`)
	tool("journey_draft", `{"op": "param", "at": 3, "name": "start"}`)
	tool("journey_draft", `{"op": "insert", "step": {"action": "expect", "title": "Cart"}}`)
	tool("journey_save", `{"name": "Coupon", "description": "SUMMER takes a tenth off.", "expect": ["$5.40"], "gateSubmits": true}`)

	act(`{"action": "open", "url": "/"}, {"action": "viewport", "value": "800x600"}, {"action": "click", "text": "Empty"},
		{"action": "dialog", "accept": true}, {"action": "expect", "text": "Emptied"}, {"action": "drag", "text": "Leaf", "to": {"text": "Pot"}},
		{"action": "expect", "text": "Brewing"}, {"action": "scroll", "y": 100}, {"action": "download", "text": "Receipt"},
		{"action": "expect", "file": "receipt.txt", "text": "Paid"}, {"action": "click", "role": "link", "name": "Last order"},
		{"action": "extract", "urlPattern": "/orders/(\\d+)", "as": "order"}, {"action": "back"}, {"action": "forward"}, {"action": "reload"},
		{"action": "expect", "url": "/orders/42"}, {"action": "expect", "text": "Sold out", "state": "hidden"}`)
	tool("journey_save", `{"name": "Tour", "description": "The other actions.", "overwrite": true}`)
	act(`{"action": "open", "url": "/"}, {"action": "click", "name": "Sign in"}`)
	tool("journey_save", `{"name": "ann", "description": "Signs in.", "expect": ["Hello Ann"], "login": true}`)
	act(`{"action": "login", "value": "ann"}, {"action": "tab", "value": "new"}, {"action": "tab", "value": "close"}`)
	act(`{"action": "reload"}, {"action": "click", "name": "Add", "timeout": 200}`)
	for _, arguments := range []string{
		`{}`, `{"action": "frames"}`, `{"action": "events"}`, `{"action": "auto_dismiss", "on": true}`, `{"action": "offline", "on": false}`,
		`{"action": "set_cookie", "name": "a", "value": "b", "path": "/", "httpOnly": true}`, `{"action": "cookies"}`,
		`{"action": "clear_cookies", "name": "a"}`, `{"action": "profiles"}`, `{"action": "use_profile", "name": "private"}`,
	} {
		tool("browser_context", arguments)
	}
	tool("browser_inbox", `{}`)
	tool("journey_list", `{}`)
	tool("journey_run", `{"name": "Coupon", "params": {"start": "SUM"}, "login": "ann"}`)
	tool("journey_run", `{"name": "No such journey"}`)
	for _, arguments := range []string{`{"op": "start", "name": "Coupon", "at": 2}`, `{"op": "step"}`, `{"op": "status"}`, `{"op": "end"}`} {
		tool("journey_debug", arguments)
	}

	command("journey", "import", "chrome.json", "--name", "Imported", "--overwrite")
	command("journey", "list", "--json")
	command("journey", "check")
	command("journey", "check", "chrome.json")
	command("journey", "export", "coupon", "--format", "playwright", "-o", "coupon.spec.ts")
	command("run", "coupon", "wrong.json", "--project", ".", "--base-url", "SITE", "--param", "start=SUM", "--login", "ann", "--jobs", "2",
		"--json", "--junit", "junit.xml", "--report", "out")
	calls = append(calls, call{File: "junit.xml"})
	browser := func(args ...string) {
		command(append([]string{"browser", "--headless", "--context", "script"}, args...)...)
	}
	browser("tools")
	browser("open", "SITE")
	browser("click", "name=Sign in")
	browser("--access", "full", "fill", "label=Coupon", "value=SUMMER")
	browser("--access", "full", "act", `[{"action": "press", "keys": "Enter"}, {"action": "extract", "testid": "total", "as": "total"}]`)
	browser("screenshot", "--out", "cart.png")
	browser("no_such_tool")
	browser("close")
	return calls
}
