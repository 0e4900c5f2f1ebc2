package source

import (
	"strings"
	"testing"
)

// A page chooses its code, its stacks and the places that it names.
func FuzzReadCode(f *testing.F) {
	f.Add(`const b = <button id="pay" onClick={() => { pay("}"); }}>😀 Pay</button>;`, 1, 11)
	f.Add("<template>\n<div><button :a=\"b\" id=\"pay\">Pay</button></div>\n</template><script>1</script>", 2, 6)
	f.Add("Error: x\n    at async pay (http://localhost/a.js:2:4)\nf@http://localhost/a.js:0:99999999999999999999", 0, -1)
	f.Fuzz(func(t *testing.T, code string, line, column int) {
		clue := Clue{Tag: "button", Props: map[string]*string{"id": new("pay")}}
		inTemplate, _ := readTemplate(code, clue)
		// A map gives no place before the first line and column.
		for _, found := range []int{jsxLine(code, max(1, line), max(1, column), clue), inTemplate} {
			if found < 0 || found > 1+strings.Count(code, "\n")+strings.Count(code, "\r") {
				t.Errorf("line %d is not in %q", found, code)
			}
		}
		serving(map[string]string{"http://localhost/a.js": "//# sourceMappingURL=a.map", "http://localhost/a.map": cartMap}).Stack(t.Context(), code)
	})
}
