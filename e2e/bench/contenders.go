package main

import (
	"os/exec"

	"porthole/e2e/bench/site"
)

// A contender is an MCP server, and the best way that we know to use it.
type contender struct {
	name    string
	command func(*bench) *exec.Cmd
	open    flow
	newTab  flow
	// look returns the snapshot of the open page.
	look func(*session) string
	// firstLook opens a page and returns its snapshot, where one call can.
	firstLook func(s *session, url string) string
	// quick is the flow in ten calls, for an agent that knows the shop and names its targets.
	quick flow
	// plain and lean are the flow for an agent that has to read each page first: as it comes, and at its leanest.
	plain, lean flow
	// findLastRow finds the button in the last row of the table that is open.
	findLastRow func(s *session, name string) (click func())
}

type flow func(s *session, url string)

// Chromium would otherwise try the network, and refuses to run as the namespace's root.
var chromiumFlags = []string{"--no-sandbox", "--disable-background-networking", "--disable-component-update", "--disable-sync"}

func porthole(name string) contender {
	read := func(find func(words string) any) flow {
		return func(s *session, url string) {
			with := func(a args, words string) args {
				if wanted := find(words); wanted != nil {
					a["find"] = wanted
				}
				return a
			}
			page := s.call("browser_open", with(args{"url": url}, "search"))
			s.call("browser_fill", args{"ref": s.pick(page, `textbox "Search" \[(e\d+)`), "value": site.Search})
			page = s.call("browser_click", with(args{"ref": s.pick(page, `button "Search" \[(e\d+)`)}, "oolong 1, oolong 2, link cart"))
			s.call("browser_click", args{"ref": s.pick(page, `"Oolong 1".*?\[(e\d+)`)})
			s.call("browser_click", args{"ref": s.pick(page, `"Oolong 2".*?\[(e\d+)`)})
			page = s.call("browser_click", with(args{"ref": s.pick(page, `link "Cart" \[(e\d+)`)}, "coupon, apply"))
			s.call("browser_fill", args{"ref": s.pick(page, `"Coupon" \[(e\d+)`), "value": "SUMMER"})
			page = s.call("browser_click", args{"ref": s.pick(page, `"Apply" \[(e\d+)`)})
			s.expect(page, "Coupon applied")
			s.expect(page, site.Total)
		}
	}
	open := func(s *session, url string) string { return s.call("browser_open", args{"url": url}) }
	return contender{
		name: name,
		command: func(b *bench) *exec.Cmd {
			return b.isolated([]string{b.porthole, "mcp", "--headless", "--engine", ourEngines[name], "--access", "full", "--project", b.project}, "PORTHOLE_CHROMIUM="+b.chromium)
		},
		open:      func(s *session, url string) { open(s, url) },
		look:      func(s *session) string { return s.call("browser_snapshot", args{}) },
		firstLook: open,
		quick: func(s *session, url string) {
			open(s, url)
			s.call("browser_fill", args{"label": "Search", "value": site.Search})
			s.call("browser_click", args{"role": "button", "name": "Search"})
			for _, tea := range []string{"Oolong 1", "Oolong 2"} {
				s.call("browser_click", args{"role": "button", "within": args{"role": "article", "name": tea}})
			}
			s.call("browser_click", args{"role": "link", "name": "Cart"})
			s.call("browser_fill", args{"label": "Coupon", "value": "SUMMER"})
			s.call("browser_click", args{"role": "button", "name": "Apply"})
			s.call("browser_act", args{"steps": []args{{"action": "expect", "text": "Coupon applied"}}})
			s.expect(s.call("browser_act", args{"steps": []args{{"action": "extract", "testid": "total"}}}), site.Total)
		},
		plain: read(func(string) any { return nil }),
		lean:  read(func(words string) any { return words }),
		findLastRow: func(s *session, name string) func() {
			ref := s.pick(s.call("browser_snapshot", args{"find": name}), `"Open" \[(e\d+)`)
			return func() { s.call("browser_click", args{"ref": ref}) }
		},
		newTab: func(s *session, url string) {
			s.call("browser_act", args{"steps": []args{{"action": "tab", "value": "new"}, {"action": "open", "url": url}}})
		},
	}
}

func playwrightMCP() contender {
	open := func(s *session, url string) { s.call("browser_navigate", args{"url": url}) }
	look := func(s *session) string { return s.call("browser_snapshot", args{}) }
	find := func(s *session, regex string) string { return s.call("browser_find", args{"regex": regex}) }
	click := func(s *session, target string) { s.call("browser_click", args{"target": target}) }
	fill := func(s *session, target, text string) { s.call("browser_type", args{"target": target, "text": text}) }
	read := func(see func(s *session, regex string) string) flow {
		return func(s *session, url string) {
			open(s, url)
			page := see(s, `"Search"`)
			fill(s, s.pick(page, `textbox "Search"[^\n]*?ref=(\w+)`), site.Search)
			click(s, s.pick(page, `button "Search"[^\n]*?ref=(\w+)`))
			page = see(s, `heading "Oolong [12]"|link "Cart"`)
			click(s, s.pick(page, `heading "Oolong 1".*?button[^\n]*?ref=(\w+)`))
			click(s, s.pick(page, `heading "Oolong 2".*?button[^\n]*?ref=(\w+)`))
			click(s, s.pick(page, `link "Cart"[^\n]*?ref=(\w+)`))
			page = see(s, `"Coupon"|"Apply"`)
			fill(s, s.pick(page, `textbox "Coupon"[^\n]*?ref=(\w+)`), "SUMMER")
			click(s, s.pick(page, `button "Apply"[^\n]*?ref=(\w+)`))
			page = see(s, "Coupon applied|Total")
			s.expect(page, "Coupon applied")
			s.expect(page, site.Total)
		}
	}
	return contender{
		name: "Playwright MCP",
		command: func(b *bench) *exec.Cmd {
			// Snapshots that nobody reads would only slow it down; the flows ask for each one that they need.
			return b.isolated([]string{b.node(), b.peers + "/node_modules/@playwright/mcp/cli.js", "--headless", "--isolated", "--no-sandbox",
				"--executable-path", b.chromium, "--snapshot-mode", "none", "--codegen", "none", "--viewport-size", "1280x720"})
		},
		open: open, look: look,
		quick: func(s *session, url string) {
			open(s, url)
			fill(s, "#q", site.Search)
			for _, target := range []string{"#search", "#Oolong-1", "#Oolong-2", "#cart"} {
				click(s, target)
			}
			fill(s, "#coupon", "SUMMER")
			click(s, "#apply")
			s.call("browser_wait_for", args{"text": "Coupon applied"})
			s.expect(s.call("browser_snapshot", args{"target": "#total"}), site.Total)
		},
		plain: read(func(s *session, _ string) string { return look(s) }),
		lean:  read(find),
		findLastRow: func(s *session, name string) func() {
			// Its find shows too few lines around the cell to reach the button's ref.
			s.expect(find(s, `cell "`+name+`"`), "Found 1 match")
			return func() { click(s, `tr:has(td:text-is("`+name+`")) button`) }
		},
		newTab: func(s *session, url string) { s.call("browser_tabs", args{"action": "new", "url": url}) },
	}
}

func devtoolsMCP() contender {
	open := func(s *session, url string) { s.call("navigate_page", args{"type": "url", "url": url}) }
	look := func(s *session) string { return s.call("take_snapshot", args{}) }
	uid := func(s *session, page, after, line string) string { return s.pick(page, after+`.*?uid=(\S+) `+line) }
	// It knows elements by a snapshot's ids alone, so it has one way to do the flow.
	read := func(s *session, url string) {
		open(s, url)
		page := look(s)
		s.call("fill", args{"uid": uid(s, page, "", `textbox "Search"`), "value": site.Search})
		page = s.call("click", args{"uid": uid(s, page, "", `button "Search"`), "includeSnapshot": true})
		s.call("click", args{"uid": uid(s, page, `heading "Oolong 1"`, "button")})
		s.call("click", args{"uid": uid(s, page, `heading "Oolong 2"`, "button")})
		page = s.call("click", args{"uid": uid(s, page, "", `link "Cart"`), "includeSnapshot": true})
		s.call("fill", args{"uid": uid(s, page, "", `textbox "Coupon`), "value": "SUMMER"})
		s.call("click", args{"uid": uid(s, page, "", `button "Apply"`)})
		s.expect(s.call("wait_for", args{"text": []string{"Coupon applied"}}), site.Total)
	}
	return contender{
		name: "DevTools MCP",
		command: func(b *bench) *exec.Cmd {
			line := []string{b.node(), b.peers + "/node_modules/.bin/chrome-devtools-mcp", "--headless", "--isolated", "--executablePath", b.chromium,
				"--no-usageStatistics", "--no-performanceCrux", "--no-pageIdRouting", "--viewport", "1280x720"}
			for _, flag := range chromiumFlags {
				line = append(line, "--chromeArg="+flag)
			}
			return b.isolated(line, "CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1")
		},
		open: open, look: look, quick: read, plain: read, lean: read,
		findLastRow: func(s *session, name string) func() {
			button := uid(s, look(s), `"`+name+`"`, `button "Open"`)
			return func() { s.call("click", args{"uid": button}) }
		},
		newTab: func(s *session, url string) { s.call("new_page", args{"url": url}) },
	}
}

func agentBrowser() contender {
	call := func(s *session, tool string, a args) string { return s.call("agent_browser_"+tool, a) }
	open := func(s *session, url string) { call(s, "open", args{"url": url}) }
	click := func(s *session, selector string) { call(s, "click", args{"selector": selector}) }
	fill := func(s *session, selector, text string) { call(s, "fill", args{"selector": selector, "text": text}) }
	finish := func(s *session) {
		call(s, "wait_for_text", args{"text": "Coupon applied"})
		s.expect(call(s, "get_text", args{"selector": "#total"}), site.Total)
	}
	ref := func(s *session, page, line string) string { return "@" + s.pick(page, line+`[^\n]*?ref=(\w+)`) }
	read := func(first, later args) flow {
		return func(s *session, url string) {
			open(s, url)
			page := call(s, "snapshot", first)
			fill(s, ref(s, page, `textbox "Search"`), site.Search)
			click(s, ref(s, page, `button "Search"`))
			page = call(s, "snapshot", later)
			click(s, ref(s, page, `heading "Oolong 1".*?button`))
			click(s, ref(s, page, `heading "Oolong 2".*?button`))
			click(s, ref(s, page, `link "Cart"`))
			page = call(s, "snapshot", later)
			fill(s, ref(s, page, `textbox "Coupon`), "SUMMER")
			click(s, ref(s, page, `button "Apply"`))
			finish(s)
		}
	}
	whole := args{"interactive": false}
	return contender{
		name: "agent-browser",
		command: func(b *bench) *exec.Cmd {
			return b.isolated([]string{b.peers + "/node_modules/agent-browser/bin/agent-browser-linux-x64", "mcp"},
				"AGENT_BROWSER_EXECUTABLE_PATH="+b.chromium, "AGENT_BROWSER_ARGS=--no-sandbox,--disable-background-networking")
		},
		open: open,
		look: func(s *session) string { return call(s, "snapshot", whole) },
		quick: func(s *session, url string) {
			open(s, url)
			fill(s, "#q", site.Search)
			for _, selector := range []string{"#search", "#Oolong-1", "#Oolong-2", "#cart"} {
				click(s, selector)
			}
			fill(s, "#coupon", "SUMMER")
			click(s, "#apply")
			finish(s)
		},
		plain: read(args{}, args{}),
		lean:  read(args{"interactive": true, "compact": true, "selector": "form"}, args{"interactive": true, "compact": true}),
		findLastRow: func(s *session, name string) func() {
			button := ref(s, call(s, "snapshot", args{"interactive": false, "selector": "tr:last-child"}), name+`.*?button "Open"`)
			return func() { click(s, button) }
		},
		newTab: func(s *session, url string) { call(s, "tab_new", args{"url": url}) },
	}
}

func (c contender) snapshotOf(s *session, url string) string {
	if c.firstLook != nil {
		return c.firstLook(s, url)
	}
	c.open(s, url)
	return c.look(s)
}
