package source

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"
	"testing"
)

func serving(files map[string]string) *Resolver {
	return NewResolver(func(_ context.Context, address string) ([]byte, error) {
		if body, ok := files[address]; ok {
			return []byte(body), nil
		}
		return nil, errors.New("not found")
	})
}

// Line 1 has no mappings. Line 2 leads to 3:1 and, from column 5, to 4:3. Line 3 leads back to 1:1.
const cartMap = `{"version":3,"sources":["Cart.tsx"],"mappings":";AAEA,IACE;AAHF"}`

func TestStack(t *testing.T) {
	resolver := serving(map[string]string{
		"http://localhost/src/Cart.tsx?t=1": "code\n//# sourceMappingURL=data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(cartMap)),
		"http://localhost/chunk.js":         "code\r\n//# sourceMappingURL=maps/chunk.map\r\n",
		"http://localhost/maps/chunk.map":   `{"version":3,"sections":[{"offset":{"line":10,"column":0},"map":` + strings.Replace(cartMap, "Cart.tsx", "file:///shop/my%20app/page.tsx", 1) + `}]}`,
	})
	for stack, want := range map[string]string{
		"pay@http://localhost/src/Cart.tsx?t=1:2:4":                                                                          "at pay (src/Cart.tsx:3:1)",
		"@http://localhost/src/Cart.tsx?t=1:2:5\nforEach@[native code]":                                                      "at src/Cart.tsx:4:3",
		"http://localhost/src/Cart.tsx?t=1:3:9":                                                                              "at src/Cart.tsx:1:1",
		"Error: x\n    at async Cart.pay (http://localhost/src/Cart.tsx?t=1:2:4)":                                            "at Cart.pay (src/Cart.tsx:3:1)",
		"    at http://localhost/src/Cart.tsx?t=1:2:5\n    at Array.forEach (<anonymous>)":                                   "at src/Cart.tsx:4:3",
		"unmapped@http://localhost/src/Cart.tsx?t=1:1:1":                                                                     "at unmapped (http://localhost/src/Cart.tsx?t=1:1:1)",
		"@http://localhost/src/Cart.tsx?t=1:9:1":                                                                             "at http://localhost/src/Cart.tsx?t=1:9:1",
		"f@http://localhost/chunk.js:12:5":                                                                                   "at f (/shop/my app/page.tsx:4:3)",
		"f@http://localhost/chunk.js:2:5":                                                                                    "at f (http://localhost/chunk.js:2:5)",
		"f@http://localhost/@x/a.js:1:1\ng@http://localhost/node_modules/r.js:1:1\nh@http://localhost/node_modules/r.js:2:1": "at f (http://localhost/@x/a.js:1:1)\n(2 in libraries)",
	} {
		if got := resolver.Stack(t.Context(), stack); got != want {
			t.Errorf("Stack(%q) = %q, want %q", stack, got, want)
		}
	}
	if got := resolver.Stack(t.Context(), strings.Repeat("f@http://localhost/a.js:1:1\n", 500)); strings.Count(got, "\n") != maxFrames {
		t.Errorf("a deep stack came out as %q", got)
	}
}

func FuzzParseMap(f *testing.F) {
	f.Add(cartMap)
	f.Add(`{"version":3,"sections":[{"map":null}]}`)
	f.Add(`{"version":3,"sources":[],"mappings":"AAAA"}`)
	f.Add(`{"version":3,"sources":["a"],"mappings":"gggggggggggggggggA,g,!"}`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := parseMap([]byte(text))
		if err != nil {
			return
		}
		if _, line, column, ok := m.lookup(2, 5); ok && (line < 1 || column < 1) {
			t.Errorf("lookup gave %d:%d", line, column)
		}
	})
}

func TestJSXLineIsRightOrAbsent(t *testing.T) {
	const code = `const a = <p>😀 <b>one</b></p>;
const b = <button id="pay" onClick={() => { if (x > 1) pay(); }}>Pay</button>;
const c = <button id="cancel" onClick={cancel}>Cancel</button>;
const d = <li key="1">twin</li>;
const e = <li key="2">twin</li>;
const f = <Dialog.Trigger />;
const g = <a {...rest} />;
const h = <a href="/" />;`
	for _, test := range []struct {
		why          string
		line, column int
		clue         Clue
		want         int
	}{
		{"it opens there", 5, 11, Clue{Tag: "li"}, 5},
		{"columns count UTF-16 units", 1, 17, Clue{Tag: "b", Props: map[string]*string{"cloned": nil}}, 1},
		{"a component under another name", 6, 11, Clue{Tag: "DialogTrigger"}, 6},
		{"moved, and told apart by a literal", 21, 11, Clue{Tag: "button", Props: map[string]*string{"id": new("cancel"), "onClick": nil}}, 3},
		{"moved, with a twin", 1, 11, Clue{Tag: "li"}, 0},
		{"moved, and a spread could be it too", 0, 0, Clue{Tag: "a", Props: map[string]*string{"href": new("/")}}, 0},
		{"gone", 2, 11, Clue{Tag: "input"}, 0},
	} {
		if got := jsxLine(code, test.line, test.column, test.clue); got != test.want {
			t.Errorf("%s: line %d, want %d", test.why, got, test.want)
		}
	}
}

func TestElementSkipsLibraries(t *testing.T) {
	got := serving(nil).Chain(t.Context(), "http://localhost/", []Clue{
		{Component: "ButtonBase", File: "/shop/node_modules/ui/button.js", Line: 7},
		{Component: "Cart", File: "/shop/src/Cart.tsx", Line: 48, Tag: "Button"},
	}).Nearest()
	if want := (Location{"Cart", "/shop/src/Cart.tsx", 48}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestVueLineIsRightOrAbsent(t *testing.T) {
	const code = `<template>
  <ui-button id="pay" @click="n > 1 && pay()">Pay</ui-button>
  <UiButton>Save</UiButton>
  <UiButton>Save as</UiButton>
  <li :id="a">{{ a }}</li>
  <li>twin</li>
  <h1 class="title">{{ title }}</h1>
</template>`
	for _, test := range []struct {
		more string
		clue Clue
		want int
	}{
		{"", Clue{Tag: "UiButton", Text: "Pay", Props: map[string]*string{"id": new("pay")}}, 2},
		{"", Clue{Tag: "UiButton", Text: "Save as"}, 4},
		{"", Clue{Tag: "UiButton", Text: "Saving"}, 0},
		{"", Clue{Tag: "li", Text: "twin"}, 0},
		{"", Clue{Tag: "h1", Text: "Cart"}, 7},
		{`<component :is="heading" />`, Clue{Tag: "h1", Text: "Cart"}, 0},
	} {
		if got, _ := readTemplate(code+test.more, test.clue); got != test.want {
			t.Errorf("%+v %s: line %d, want %d", test.clue, test.more, got, test.want)
		}
	}
}
