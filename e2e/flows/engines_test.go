package flows

import (
	"strings"
	"testing"

	ui "porthole/e2e/harness"
	"porthole/journeys/journeytest"
	"porthole/journeys/verify"
)

const tillScript = `function pay() {
  sum.textContent = "Paid";
}

function refund(all) {
  sum.textContent = "Refunded";
}
`

func TestBothEngines(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.commitShop()
	s.File("index.html", `<!doctype html><html lang="en"><title>Till</title><h1>Till</h1><button onclick="pay()">Pay</button><p id="sum">Open</p><script src="till.js"></script>`)
	s.File("till.js", tillScript)
	s.File(".porthole/config.json", strings.Replace(read(t, s.Project, ".porthole/config.json"), "{", `{"engines": ["webkit", "chromium"],`, 1))
	s.File(".porthole/journeys/pay.json", `{"version": 1, "name": "Pay", "description": "It is paid.", "steps": [`+openHome+`,
		{"action": "click", "name": "Pay"}, {"action": "expect", "text": "Paid", "timeout": 1000}]}`)
	s.porthole(0, "verify", "--baseline")

	// Only Chromium has userAgentData.
	changed := strings.Replace(tillScript, `"Paid";`, `navigator.userAgentData.brands && "Paid";`, 1)
	s.File("till.js", strings.Replace(changed, `"Refunded";`, "\"Refunded\";\n  // The rest stays open.\n  if (!all) sum.append(\" in part\");\n  sum.hidden = false;", 1))
	s.File("prices.php", "<?php echo 3;")

	t.Run("run says where a journey fails", func(t *testing.T) {
		out, _ := s.porthole(1, "run")
		journeytest.WantText(t, out, "passed Pay (in Chromium)", "Journey failed: Pay (fails only in WebKit)", "1 passed, 1 failed")
		s.porthole(0, "run", "--engine=chromium")
		_, complaint := s.porthole(2, "run", "--engine=gecko")
		journeytest.WantText(t, complaint, "webkit or chromium")
	})
	t.Run("verify compares each with its own baseline, and says what did not run", func(t *testing.T) {
		result := s.verify(1)
		for _, f := range result.Findings {
			journeytest.WantText(t, f.Message, "(only in WebKit)")
		}
		want(t, result.Coverage.String(), "0 of 2 changed files ran; nothing reached till.js lines 8–9; unknown for prices.php (not traced to a script that a page loaded).")
		s.File("till.js", changed)
		if result = s.verify(0, "--engine=chromium"); result.Verdict != verify.Same || !result.Coverage.Files[1].Ran {
			t.Errorf("got %+v, %s", result, result.Coverage)
		}
	})
	t.Run("a context keeps its engine, and a browser that is missing is named", func(t *testing.T) {
		t.Cleanup(func() { _ = s.command(ui.Binary(t), "browser", "close").Run() })
		s.porthole(1, "browser", "--engine=chromium", "snapshot")
		_, complaint := s.porthole(2, "browser", "--engine=webkit", "snapshot")
		journeytest.WantText(t, complaint, "is in Chromium")
		s.env = append(s.env, "PORTHOLE_CHROMIUM=/nowhere/chrome")
		out, _ := s.porthole(2, "run", "--engine=chromium")
		journeytest.WantText(t, out, "/nowhere/chrome")
	})
}
