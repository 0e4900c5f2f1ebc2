package harness

import (
	"os"

	"porthole/app/project/projecttest"
)

const runAxe = `
const { violations, passes } = await axe.run(document);
if (passes.length === 0) return "axe checked nothing";
return violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .flatMap(({ id, nodes }) => nodes.map((node) => id + ": " + node.html.slice(0, 200) + "\n" + node.failureSummary))
  .join("\n");`

// CheckAccessibility fails the test if axe-core finds a serious problem in the UI as it now stands.
func (w *Window) CheckAccessibility() {
	w.t.Helper()
	if w.Script("return typeof axe") == "undefined" {
		source, err := os.ReadFile(Checkout(w.t, "node_modules/axe-core/axe.min.js"))
		projecttest.Must(w.t, err)
		w.Script(string(source))
	}
	if problems := w.Script(runAxe); problems != "" {
		w.t.Errorf("axe-core:\n%s", problems)
	}
}
