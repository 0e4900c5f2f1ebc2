package jsonc

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

type sample struct {
	Name  string            `json:"name"`
	Count *int              `json:"count"`
	On    bool              `json:"on"`
	Tags  []string          `json:"tags"`
	Env   map[string]string `json:"env"`
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain = "{\n\"name\": \"抹茶 // ü\",\n\"count\": 2, \"on\": true, \"tags\": [\"18.50\"], \"env\": {\"A\": \"1\"}\n}"
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, mark).NewEncoder().String(plain)
		return text
	}
	for name, text := range map[string]string{
		"plain":           plain,
		"BOM":             "\ufeff" + plain,
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"UTF-16 LE":       utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE":       utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16 unmarked": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"comments":        "// top\n" + strings.ReplaceAll(plain, "\n", " /* a\n b */ // c\n") + "// end",
		"trailing commas": strings.NewReplacer("]", ",]", "}", ",}").Replace(plain),
		"other scalars":   `{"name": "抹茶 // ü", "count": "2", "on": "TRUE", "tags": [18.50], "env": {"A": 1}}`,
		"one for a list":  strings.Replace(plain, `["18.50"]`, `"18.50"`, 1),
	} {
		var got sample
		want := sample{"抹茶 // ü", new(2), true, []string{"18.50"}, map[string]string{"A": "1"}}
		if err := Unmarshal("f.json", []byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestErrorsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "f.json: the file is empty",
		"{\n\"namme\": 1}":              `f.json:2: unknown field "namme"; did you mean "name"?`,
		"{\"on\": true,\r\n\"on\": 1}":  `f.json:2: the field "on" is given twice (first on line 1)`,
		"{\"on\": true\n\"name\": 1}":   `f.json:2: expected a comma or }`,
		"{\n'name': 1}":                 "straight double quotes",
		"{\n\"name\": \"a\n}":           "f.json:2: this text has no closing quote",
		`{"name": "C:\dir"}`:            "write a backslash",
		"{\n\n\"name\": \"caf\xe9\"}":   "f.json:3: this line is not valid UTF-8",
		`{"count": 1.5}`:                `"count" must be a whole number`,
		`{"count": "NaN"}`:              `"count" must be a number`,
		`{"name": []}`:                  `"name" must be text, not a list`,
		`{"tags": [null]}`:              `"tags" holds a null`,
		`[]`:                            "the file must be an object",
		"{}\n{}":                        "f.json:2: expected the end of the file",
		"{\n<<<<<<< HEAD\n":             "f.json:2: the file has an unresolved merge conflict",
		"/* open":                       "never closed",
		strings.Repeat("[", MaxDepth+1): "nested deeper than the limit of 32",
		strings.Repeat(" ", MaxSize+1):  "larger than the limit of 5 MB",
	} {
		if err := Unmarshal("f.json", []byte(text), &sample{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
	if _, err := Parse("f.json", []byte(strings.Repeat("[", MaxDepth)+strings.Repeat("]", MaxDepth))); err != nil {
		t.Errorf("nesting at the limit: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a": [1, "b\u00e9", null,],}`, "/**/ -1e5 //", "\xff\xfe{\x00}\x00", `"\`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := Parse("f.json", data)
		var located *Error
		if err != nil && !errors.As(err, &located) {
			t.Fatalf("error without a place: %v", err)
		}
		var want string
		if utf8.Valid(data) && json.Unmarshal(data, &want) == nil && (err != nil || v.Text != want) {
			t.Fatalf("got %+v, %v; encoding/json reads %q", v, err, want)
		}
	})
}
