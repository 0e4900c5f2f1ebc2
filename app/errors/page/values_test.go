package page

import (
	"strings"
	"testing"
)

// outline writes values with "|" between them, and their members in parentheses.
func outline(values []Value) string {
	var parts []string
	for _, v := range values {
		if v.Members != nil {
			v.Text = "(" + outline(v.Members) + ")"
		}
		parts = append(parts, strings.TrimPrefix(v.Key+"="+v.Text, "="))
	}
	return strings.Join(parts, "|")
}

func TestValues(t *testing.T) {
	for line, want := range map[string]string{
		`cart {tea: "Sen, cha}", n: [1, {a: null}], none: {}} left`:   `cart|(tea="Sen, cha}"|n=(0=1|1=(a=null))|none={})|left`,
		`{save: [function save], token: [hidden], deep: {…}, …}`:      `(save=[function save]|token=[hidden]|deep={…}|…)`,
		`{at: Wed Jan 02 2030 09:00:00, url: http://localhost:3000/}`: `(at=Wed Jan 02 2030 09:00:00|url=http://localhost:3000/)`,
		`[app] got {"a":1,"b":["x"]}`:                                 `[app] got|("a"=1|"b"=(0="x"))`,
		`[vite] connected.`:                                           ``,
		`{cut: "of`:                                                   ``,
		`if (a) { b }`:                                                ``,
		strings.Repeat("[", 30_000):                                   ``,
	} {
		if got := outline(Values(line)); got != want {
			t.Errorf("%.60s gave %s, want %s", line, got, want)
		}
	}
}
