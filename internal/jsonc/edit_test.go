package jsonc

import (
	"fmt"
	"strings"
	"testing"
)

// meaning writes a value without its layout.
func meaning(v *Value) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %q(", v.Kind, v.Text)
	for _, item := range v.Items {
		text.WriteString(meaning(item))
	}
	for _, m := range v.Members {
		fmt.Fprintf(&text, "%q:%s", m.Name, meaning(m.Value))
	}
	return text.String() + ")"
}

func FuzzEdit(f *testing.F) {
	for _, seed := range []string{
		`{}`, "\ufeff{\r\n\t\"a\": [1, {}], // note\r\n}", `{"a": 1 /* b */, "c": "d"}`, "{ // only\n}", "{\r\"a\": 1 // old Mac\r}", "{\"a\": 1 // last\n}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		const name, member = "added by the test", `"added by the test": true`
		original, err := Parse("f.json", data)
		if err != nil || original.Kind != Object || original.Get(name) != nil {
			return
		}
		want := func(edit string, content []byte, err error, added int) {
			got, parseErr := Parse("f.json", content)
			if err != nil || parseErr != nil || len(got.Members) != len(original.Members)+added {
				t.Fatalf("%s made %q of %q: %v, %v", edit, content, data, err, parseErr)
			}
			for _, m := range original.Members {
				if meaning(got.Get(m.Name)) != meaning(original.Get(m.Name)) {
					t.Fatalf("%s changed %q to %q", edit, data, content)
				}
			}
		}
		prepended, err := PrependMember("f.json", data, member)
		want("PrependMember", prepended, err, 1)
		replaced, err := Replace("f.json", prepended, func(root *Value) map[*Value]string { return map[*Value]string{root.Get(name): "[]"} })
		want("Replace", replaced, err, 1)
		if wideEncoding(data) != nil {
			return
		}
		d, err := Edit("f.json", data)
		if err != nil {
			t.Fatalf("%q can be read and not edited: %v", data, err)
		}
		err = d.Append(d.Root, member)
		want("Append", []byte(d.String()), err, 1)
		err = d.Remove(d.Root, d.Root.Get(name))
		want("Remove", []byte(d.String()), err, 0)
	})
}
