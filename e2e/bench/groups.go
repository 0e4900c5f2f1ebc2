package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"log"
	"os/exec"
	"strings"
	"time"

	"porthole/e2e/bench/site"
)

func milliseconds(do func()) float64 {
	begun := time.Now()
	do()
	return time.Since(begun).Seconds() * 1000
}

// rest lets the background work of the last run end, so that it is not billed to the next.
func rest() { <-time.After(300 * time.Millisecond) }

// taken returns a session's error and the site's verdict, and readies both for the next run.
func (b *bench) taken(s *session, actions string) error {
	err := cmp.Or(s.err, b.site.Check(actions))
	if s.client != nil {
		s.err = nil
	}
	return err
}

func (b *bench) start() {
	start := b.measure("Process start to first snapshot", "ms", 0.65)
	memory := b.measure("Memory with one page: PSS of all processes", "MB", 0.6)
	tools := b.measure("Tool list", "bytes", 0)
	for round := range *rounds + 1 {
		for _, c := range b.contenders {
			var s *session
			took := milliseconds(func() {
				s = connect(c.command(b))
				s.expect(c.snapshotOf(s, b.url), "Hojicha 5")
			})
			rest()
			// The first round only fills the disk cache.
			if round > 0 {
				start.add(c.name, took, s.err)
				memory.add(c.name, memoryMB(), s.err)
				tools.add(c.name, float64(s.toolListBytes()), s.err)
			}
			s.close()
			endDescendants()
		}
	}
	b.checks = append(b.checks, func() bool { return verdict("of 14 KB for the tool list", tools.median(ours)/14_000, 1) })
}

// tabs keeps five pages open in each contender.
func (b *bench) tabs() {
	memory := b.measure("Memory with five pages", "MB", 0.65).against("agent-browser")
	for range min(*rounds, 3) {
		for _, c := range b.contenders {
			s := connect(c.command(b))
			for n, kind := range []string{"Sencha", "Oolong", "Assam", "Matcha", "Chai"} {
				open := map[bool]flow{true: c.open, false: c.newTab}[n == 0]
				open(s, b.url+"/?q="+kind)
				s.expect(c.look(s), kind+" 5")
			}
			rest()
			memory.add(c.name, memoryMB(), s.err)
			s.close()
			endDescendants()
		}
	}
}

func (b *bench) connectAll() []*session {
	var sessions []*session
	for _, c := range b.contenders {
		sessions = append(sessions, connect(c.command(b)))
	}
	return sessions
}

func (b *bench) flow() {
	took := b.measure("The flow, a call per step", "ms", 0.5)
	reading := b.measure("The flow, reading each page", "ms", 0.45).against("agent-browser")
	plain := b.measure("Read by the agent in the flow", "bytes", 0.5).against("DevTools MCP")
	lean := b.measure("The same at its leanest", "bytes", 0.6)
	b.alsoOnChromium(took, "agent-browser", 0.8)
	sessions := b.connectAll()
	for round := range *rounds + 1 {
		for i, c := range b.contenders {
			s := sessions[i]
			rest()
			ms := milliseconds(func() { c.quick(s, b.url) })
			if err := b.taken(s, site.FlowActions); round > 0 {
				took.add(c.name, ms, err)
			}
			rest()
			s.read = 0
			ms = milliseconds(func() { c.plain(s, b.url) })
			if err := b.taken(s, site.FlowActions); round > 0 {
				reading.add(c.name, ms, err)
				plain.add(c.name, float64(s.read), err)
			}
			if round == 1 {
				s.read = 0
				c.lean(s, b.url)
				lean.add(c.name, float64(s.read), b.taken(s, site.FlowActions))
			}
		}
	}
	for _, s := range sessions {
		s.close()
	}
}

func (b *bench) playwrightScript() *exec.Cmd {
	return b.isolated([]string{b.node(), b.peers + "/flow.js", b.chromium, b.url})
}

func (b *bench) portholeRun(name, project string, flags ...string) error {
	line := []string{b.porthole, "run", "--engine", ourEngines[name], "--project", project, "--base-url", b.url}
	output, err := b.isolated(append(line, flags...), "PORTHOLE_CHROMIUM="+b.chromium).CombinedOutput()
	if err != nil {
		log.Printf("%s", output)
	}
	return err
}

func (b *bench) journey() {
	const peer = "playwright-core"
	warm := b.measure("The flow as a journey, browser warm", "ms", 0.5)
	cold := b.measure("The same from a cold start", "ms", 0.5)
	b.alsoOnChromium(warm, peer, 0.6)

	names, sessions := []string{ours, onChromium}, map[string]*session{}
	for _, name := range names {
		sessions[name] = connect(porthole(name).command(b))
		sessions[name].call("browser_open", args{"url": b.url})
	}
	script := b.playwrightScript()
	ask, _ := script.StdinPipe()
	answers, _ := script.StdoutPipe()
	startErr := script.Start()
	totals := bufio.NewScanner(answers)
	for round := range *rounds + 1 {
		for _, name := range names {
			s := sessions[name]
			rest()
			ms := milliseconds(func() { s.expect(s.call("journey_run", args{"name": "flow-0"}), "passed") })
			if err := b.taken(s, site.FlowActions); round > 0 {
				warm.add(name, ms, err)
			}
		}
		rest()
		ms := milliseconds(func() {
			_, _ = io.WriteString(ask, "\n")
			totals.Scan()
		})
		if err := cmp.Or(startErr, wantTotal(totals.Text()), b.site.Check(site.FlowActions)); round > 0 {
			warm.add(peer, ms, err)
		}
	}
	for _, s := range sessions {
		s.close()
	}
	endDescendants()

	for range *rounds {
		var output []byte
		var err error
		for _, name := range names {
			rest()
			ms := milliseconds(func() { err = b.portholeRun(name, b.project) })
			cold.add(name, ms, cmp.Or(err, b.site.Check(site.FlowActions)))
		}
		rest()
		script := b.playwrightScript()
		script.Stdin = strings.NewReader("\n")
		ms := milliseconds(func() { output, err = script.Output() })
		cold.add(peer, ms, cmp.Or(err, wantTotal(string(output)), b.site.Check(site.FlowActions)))
	}
}

func wantTotal(text string) error {
	if strings.TrimSpace(text) != site.Total {
		return fmt.Errorf("the total was %q", text)
	}
	return nil
}

func (b *bench) table() {
	took := b.measure("Snapshot of a 2,000-row table, first after loading it", "ms", 0.08).against("Playwright MCP")
	clicked := b.measure("A click on its last row", "ms", 0.3).against("DevTools MCP")
	size := b.measure("Its size", "bytes", 0)
	reach := map[int]*measure{}
	for _, rows := range []int{2000, 20_000} {
		reach[rows] = b.measure(fmt.Sprintf("Snapshot, find the last row and click it, %d rows", rows), "ms", 0)
	}
	run := func(c contender, s *session, rows int, keep bool) {
		c.open(s, fmt.Sprint(b.url, "/table?rows=", rows))
		rest()
		var snapshot string
		look := milliseconds(func() { snapshot = c.look(s) })
		s.expect(snapshot, "Customer 7")
		var clickIt func()
		find := milliseconds(func() { clickIt = c.findLastRow(s, fmt.Sprint("Customer ", rows)) })
		rest()
		click := milliseconds(clickIt)
		rest()
		err := b.taken(s, fmt.Sprint("row-", rows))
		if keep && rows == 2000 {
			took.add(c.name, look, err)
			clicked.add(c.name, click, err)
			size.add(c.name, float64(len(snapshot)), err)
		}
		if keep {
			reach[rows].add(c.name, look+find+click, err)
		}
	}
	sessions := b.connectAll()
	for round := range min(*rounds, 5) + 1 {
		for i, c := range b.contenders {
			run(c, sessions[i], 2000, round > 0)
		}
	}
	// The peers take minutes and gigabytes at this size.
	for i, c := range b.contenders {
		if c.name == ours {
			for range min(*rounds, 3) {
				run(c, sessions[i], 20_000, true)
			}
		}
		sessions[i].close()
	}
	b.checks = append(b.checks,
		func() bool { return verdict("of 16 KB for the snapshot", size.median(ours)/16_000, 1) },
		func() bool {
			return verdict("from 2,000 rows to 20,000", reach[20_000].median(ours)/reach[2000].median(ours), 12)
		})
}

func (b *bench) scale() {
	took, peak := map[int]*measure{}, map[int]*measure{}
	for _, journeys := range []int{10, 100} {
		took[journeys] = b.measure(fmt.Sprintf("porthole run, %d journeys", journeys), "ms", 0)
		peak[journeys] = b.measure("Its peak memory", "MB", 0)
		project, err := b.projectWith(journeys, site.Journey)
		done, most := make(chan error), 0.0
		ms := milliseconds(func() {
			go func() { done <- cmp.Or(err, b.portholeRun(ours, project)) }()
			for running := true; running; {
				select {
				case err = <-done:
					running = false
				case <-time.After(500 * time.Millisecond):
					most = max(most, memoryMB())
				}
			}
		})
		err = cmp.Or(err, b.site.Check(site.FlowActions))
		took[journeys].add(ours, ms, err)
		peak[journeys].add(ours, most, err)
	}
	b.checks = append(b.checks,
		func() bool {
			return verdict("from 10 journeys to 100", took[100].median(ours)/took[10].median(ours), 11)
		},
		func() bool { return verdict("their memory", peak[100].median(ours)/peak[10].median(ours), 1.25) })
}

// jobs runs 100 journeys that write nothing, as `porthole run` does by default and one at a time.
func (b *bench) jobs() {
	const single = "One at a time"
	took := b.measure("porthole run, 100 journeys that write nothing", "ms", 0.65).against(single)
	project, err := b.projectWith(100, site.Browsing)
	for range min(*rounds, 3) {
		for name, flags := range map[string][]string{ours: nil, single: {"--jobs", "1"}} {
			var failure error
			ms := milliseconds(func() { failure = b.portholeRun(ours, project, flags...) })
			took.add(name, ms, cmp.Or(err, failure, b.site.Check("")))
		}
	}
}
