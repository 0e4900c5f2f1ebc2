package hardpages

import (
	"testing"

	"porthole/browserpane/browsertest"
)

func TestAHungPageIsEndedAndCanBeLoadedAgain(t *testing.T) {
	t.Parallel()
	p := open(t, `<button onclick="for (;;);">Hang</button>`+goButton)
	p.fails(`click text:"Hang", timeout:100`, "stopped responding")
	p.fails(clickGo, "the page was lost")
	p.do(`reload`, clickGo)
	p.state("go")
}

func TestALoopOfRequestsIsEndedBeforeAnyTimeout(t *testing.T) {
	t.Parallel()
	p := open(t, `<button onclick="for (let i = 0; ; i++) fetch('data:,' + i)">Ask</button>`+goButton)
	if browsertest.OnChromium() { // it tells of no request until the script has ended
		p.fails(`click text:"Ask", timeout:100`, "stopped responding")
	} else {
		p.fails(`click text:"Ask", timeout:60000`, "more than 20000 requests under way")
	}
	p.do(`reload`, clickGo)
	p.state("go")
}

func TestRequestsThatHaveEndedDoNotAddUp(t *testing.T) {
	t.Parallel()
	p := open(t, `<button onclick="ask()">Ask</button><script>
		let answers = 0
		async function ask() {
			await Promise.all(Array.from({length: 500}, (_, i) => fetch("data:," + i).then(() => answers++)))
			state.textContent = answers
		}</script>`)
	// In one step, a busy machine would need more than the longest timeout.
	for range 41 {
		p.do(`click text:"Ask", timeout:60000`)
	}
	p.state("20500")
}
