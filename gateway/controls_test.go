package gateway

import "testing"

func TestAPagesControlCharactersReachNoReply(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.open(`<p id=out></p><script>const text = "a\x1b]0;b\x07\x9b2Jc"; out.textContent = document.title = text; console.error(text)</script>`)
	all := f.call("browser_snapshot", `{}`).ok() + f.call("browser_console", `{}`).ok(`a\u001b]0;b\u0007\u009b2Jc`)
	f.lacks(all, "\x1b", "\a", "\u009b")
}
