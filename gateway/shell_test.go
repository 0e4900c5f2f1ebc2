package gateway

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestShellWordsBecomeACall(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"open|localhost:3000/a?b=c":           `browser_open {"url":"localhost:3000/a?b=c"}`,
		"browser_open|url=/|find=Pay now":     `browser_open {"find":"Pay now","url":"/"}`,
		"fill|e2|two\nlines":                  `browser_fill {"ref":"e2","value":"two\nlines"}`,
		"fill|e2|value=a=b":                   `browser_fill {"ref":"e2","value":"a=b"}`,
		`fill|e2|{"not":"parsed"}`:            `browser_fill {"ref":"e2","value":"{\"not\":\"parsed\"}"}`,
		`click|text=Go|within={"role":"row"}`: `browser_click {"text":"Go","within":{"role":"row"}}`,
		`act|[{"action":"back"}]`:             `browser_act {"steps":[{"action":"back"}]}`,
		`click|{"ref":"e1"}`:                  `browser_click {"ref":"e1"}`,
		"snapshot":                            `browser_snapshot {}`,
		"clik":                                `there is no tool "clik"; did you mean "click"?`,
		"open|/a|url=/b":                      `url is given twice`,
		"open|/a|/b":                          `write "/b" as NAME=VALUE; open takes url, find`,
		"click|within={":                      `within must be JSON: unexpected end of JSON input`,
	} {
		words := strings.Split(line, "|")
		params, err := ShellCall(words[0], words[1:])
		var got string
		if err != nil {
			got = err.Error()
		} else {
			arguments, _ := json.Marshal(params.Arguments)
			got = params.Name + " " + string(arguments)
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}
