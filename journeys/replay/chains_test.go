package replay_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"porthole/journeys/replay"
)

var chains = flag.Int("chains", 12, "how many random chains of work to replay")

// A link is a script that waits up to %[1]d ms, or for %[2]d frames or tasks, and then calls next.
var links = []string{
	`setTimeout(next, %[1]d)`,
	`new Promise((done) => setTimeout(done, %[1]d)).then(next)`,
	`fetch("/answer/200/%[1]d").then((r) => r.text()).then(next)`,
	`post("/answer/201/%[1]d").then(next)`,
	`let x = new XMLHttpRequest(); x.open("GET", "/answer/200/%[1]d"); x.onload = next; x.send()`,
	`fetch("/answer/429/0").then(() => setTimeout(next, %[1]d))`,
	`let c = new MessageChannel(), n = %[2]d; c.port1.onmessage = () => --n ? c.port2.postMessage(0) : next(); c.port2.postMessage(0)`,
	`(async () => { for (let n = 0; n < 3 * %[2]d; n++) await 0; next() })()`,
	`requestAnimationFrame(next)`,
	`let ws = new WebSocket("/echo"); ws.onopen = () => ws.send("hi"); ws.onmessage = () => { next(); ws.close() }`,
}

// After a load these are tickers, and are not followed.
var linksAfterInput = []string{
	`let n = %[2]d; (function frame() { --n ? requestAnimationFrame(frame) : next() })()`,
	`let n = %[2]d, id = setInterval(() => { if (!--n) { clearInterval(id); next() } }, 10)`,
	`let id = setInterval(() => { clearInterval(id); next() }, %[1]d)`,
	`let w = new Worker(URL.createObjectURL(new Blob(["onmessage = () => setTimeout(postMessage, %[1]d, 1)"]))); w.onmessage = () => { next(); w.terminate() }; w.postMessage(1)`,
}

var noises = []string{
	``,
	`setInterval(() => document.title = Date.now(), 20)`,
	`(function tick() { document.title = Date.now(); setTimeout(tick, 300) })()`,
	`(function spin() { requestAnimationFrame(spin) })()`,
	`setInterval(() => fetch("/answer/200/100"), 80)`,
}

func TestRandomChainsOfWorkGetTheRightVerdict(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	endings := []struct {
		script, check string
		want          replay.Status
	}{
		{`missing()`, saved, replay.Failed},
		{`post("/answer/500/0")`, saved, replay.Failed},
		{`problem.textContent = "Oops"`, `{"action": "expect", "text": "Oops", "state": "absent", "timeout": 30000}`, replay.Failed},
		{`problem.textContent = "Fine"`, `{"action": "expect", "text": "Oops", "state": "hidden", "timeout": 30000}`, replay.Passed},
	}
	for seed := range *chains {
		random := rand.New(rand.NewPCG(16, uint64(seed)))
		ending, onLoad, choices := endings[seed%len(endings)], random.IntN(4) == 0, links
		if !onLoad {
			choices = append(links[:len(links):len(links)], linksAfterInput...)
		}
		script := ending.script
		for range 1 + random.IntN(4) {
			link := fmt.Sprintf("/* %[1]d %[2]d */ "+choices[random.IntN(len(choices))], random.IntN(800), 1+random.IntN(15))
			script = fmt.Sprintf("((next) => { %s })(() => { %s })", link, script)
		}
		noise := noises[random.IntN(len(noises))]
		if onLoad {
			f.serveSaving("", noise+";"+script)
		} else {
			f.serveSaving(script, noise)
		}
		plan, err := f.Plan(f.Journey("chain", open, click("Save"), ending.check))
		if err != nil {
			t.Fatal(err)
		}
		if result := replay.Play(t.Context(), plan, f.pool.Page, f.options); result.Status != ending.want || len(result.Warnings) > 0 {
			t.Errorf("seed %d, on load %t, beside %q: want %s of\n%s\n%s", seed, onLoad, noise, ending.want, script, result.Text())
		}
	}
}
