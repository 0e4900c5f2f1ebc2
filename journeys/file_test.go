package journeys_test

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"porthole/internal/jsonc"
	"porthole/journeys"
)

func everyField(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/every-field.v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFormatOneIsReadAndWrittenBackUnchanged(t *testing.T) {
	data := everyField(t)
	j, err := journeys.Parse("a.json", data)
	if err != nil {
		t.Fatal(err)
	}
	if got := string(j.Format()); got != string(data) {
		t.Errorf("written back as\n%s", got)
	}
	if j.Lines["4.1"] != 15 {
		t.Errorf("step 4.1 is on line %d", j.Lines["4.1"])
	}
}

func TestFaultsNameFileLineAndCause(t *testing.T) {
	for step, want := range map[string]string{
		`{"action": "clikc", "text": "a"}`:              `unknown action "clikc"; did you mean "click"?`,
		`{"action": "click", "within": {"lable": "a"}}`: `unknown field "lable"; did you mean "label"?`,
		`{"text": "a"}`:                                                        `needs an "action"`,
		`{"action": "click", "ref": "e1"}`:                                     "a ref lasts only",
		`{"action": "expect", "testid": "total", "text": ""}`:                  `"text" is empty`,
		`{"action": "click", "text": "a", "gate": true, "allowFailure": true}`: "allowFailure is refused",
		`{"action": "open", "url": "/{{secret.A}}"}`:                           "may only be the whole value",
		`{"action": "fill", "label": "a", "value": "x{{secret.A}}"}`:           "may only be the whole value",
		`{"action": "fill", "label": "{{secret.A}}", "value": "{{secret.A}}"}`: "may only be the whole value",
		`{"action": "expect", "label": "a", "value": "{{secret.A}}"}`:          "may only be the whole value",
		`{"action": "use", "value": "a", "params": {"p": "{{secret.A}}"}}`:     "may only be the whole value",
		`{"action": "fill", "label": "a", "value": "{{open"}`:                  "write {{{{ for a literal {{",
		`{"action": "extract", "text": "a", "as": "unique"}`:                   "is built in",
		`{"action": "group", "text": "a", "steps": [{"action": "open"}]}`:      `step 2.1: open needs "url"`,
	} {
		_, err := journeys.Parse("a.json", []byte("{\"steps\": [\n{\"action\": \"back\"},\n"+step+"]}"))
		if err == nil || !strings.HasPrefix(err.Error(), "a.json:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", step, err, want)
		}
	}
	for text, want := range map[string]string{
		`{"version": 2, "future": 1}`: "update Porthole",
		`{"steps": []}`:               `needs "steps"`,
		`null`:                        `needs "steps"`,
		`{"start": "shard", "steps": [{"action": "back"}]}`:    `did you mean "shared"?`,
		`{"allowErrors": [""], "steps": [{"action": "back"}]}`: "would allow every error",
	} {
		if _, err := journeys.Parse("a.json", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestSchemaKnowsEveryFieldAndRefusesMistakes(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(journeys.Schema(), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		string(everyField(t)):                            true,
		`{"steps": [{"action": "clikc"}]}`:               false,
		`{"steps": [{"action": "open"}]}`:                false,
		`{"steps": [{"action": "click", "lable": "a"}]}`: false,
	} {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		if err := resolved.Validate(value); (err == nil) != valid {
			t.Errorf("%.50s: %v", text, err)
		}
	}
	for typ, known := range map[reflect.Type]map[string]*jsonschema.Schema{
		reflect.TypeFor[journeys.Journey](): schema.Properties,
		reflect.TypeFor[journeys.Step]():    schema.Definitions["step"].Properties,
	} {
		for _, field := range reflect.VisibleFields(typ) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "" && name != "-" && name != "ref" && known[name] == nil {
				t.Errorf("the schema lacks %q", name)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyField(f))
	f.Add([]byte(`{"steps": [{"action": "fill", "label": 1, "value": "{{{{a}}",}]} // c`))
	f.Fuzz(func(t *testing.T, data []byte) {
		j, err := journeys.Parse("a.json", data)
		if err != nil {
			if _, located := errors.AsType[*jsonc.Error](err); !located {
				t.Fatalf("error without a place: %v", err)
			}
			return
		}
		again, err := journeys.Parse("a.json", j.Format())
		if err != nil || string(again.Format()) != string(j.Format()) {
			t.Fatalf("what was read does not survive being written: %v\n%s", err, j.Format())
		}
	})
}
