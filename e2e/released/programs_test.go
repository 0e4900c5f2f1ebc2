package released

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"porthole/app/project"
	pt "porthole/app/project/projecttest"
	"porthole/e2e/harness"
	"porthole/e2e/shoptest"
)

const callsFile, savedDir, shopDir = "calls.json", "saved", "shop"

func recorded(t *testing.T, dir string) (calls []call) {
	recording, err := os.ReadFile(filepath.Join(dir, callsFile))
	pt.Must(t, err)
	pt.Must(t, json.Unmarshal(recording, &calls))
	return calls
}

// With -record, this makes a recording instead.
func TestRecordings(t *testing.T) {
	if *recordWith != "" {
		c := newClient(t, *recordWith)
		dir := filepath.Join("testdata", strings.Fields(c.answer(call{Command: []string{"version"}}).Output)[1])
		calls := script()
		for i := range calls {
			calls[i] = c.answer(calls[i])
		}
		recording, err := json.MarshalIndent(calls, "", " ")
		pt.Must(t, err)
		// These two refuse to replace a file.
		pt.Must(t, os.CopyFS(filepath.Join(dir, savedDir), os.DirFS(filepath.Join(c.dir, ".porthole"))))
		pt.Must(t, os.CopyFS(filepath.Join(dir, shopDir), os.DirFS(harness.Checkout(t, "examples/shop/.porthole"))))
		pt.Write(t, dir, pt.Files{callsFile: string(recording) + "\n"})
		return
	}
	t.Parallel()
	eachRelease(t, func(t *testing.T, dir string) {
		c := newClient(t, harness.Binary(t))
		for _, then := range recorded(t, dir) {
			now := c.answer(then)
			if broken := breaks(then, now); len(broken) > 0 {
				t.Errorf("%s: %s\n%.2000s%s", then, strings.Join(broken, "; "), now.Output, now.stderr)
			} else if testing.Verbose() && now.Output != then.Output {
				t.Logf("%s was\n%.1500s\nand is\n%.1500s", then, then.Output, now.Output)
			}
		}
	})
}

func TestSavedJourneysPass(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, dir string) {
		c, shop := newClient(t, harness.Binary(t)), shoptest.Start(t)
		for _, p := range []struct{ saved, dir, site string }{{savedDir, c.dir, c.site}, {shopDir, shop.Dir, shop.URL}} {
			own := filepath.Join(p.dir, ".porthole")
			pt.Must(t, os.RemoveAll(own))
			pt.Must(t, os.CopyFS(own, os.DirFS(filepath.Join(dir, p.saved))))
			if config, err := project.Load(p.dir); err != nil || len(config.Servers) == 0 || len(config.Checks) == 0 {
				t.Errorf("the settings in %s: %+v, %v", p.saved, config, err)
			}
			// Its servers have ports that are not this test's.
			pt.Must(t, os.Remove(filepath.Join(own, "config.json")))
			files, _ := os.ReadDir(filepath.Join(own, "journeys"))
			run := c.answer(call{Command: []string{"run", "--project", p.dir, "--base-url", p.site}})
			if run.Status != 0 || !strings.Contains(run.Output, fmt.Sprint(len(files), " passed")) {
				t.Errorf("the journeys in %s: %s%s", p.saved, run.Output, run.stderr)
			}
		}
		// The person's approval of a journey's gates is kept by its digest.
		calls := recorded(t, dir)
		then := calls[slices.IndexFunc(calls, func(c call) bool { return c.String() == "journey list --json" })]
		digest := regexp.MustCompile(`"digest":"\w+"`)
		if was, is := digest.FindAllString(then.Output, -1), digest.FindAllString(c.answer(then).Output, -1); len(was) == 0 || !slices.Equal(was, is) {
			t.Errorf("the digests were %s and are %s", was, is)
		}
	})
}

var (
	// These are what a program reads in text: flags and commands in help, the names in XML, and a reply's documented lines.
	inHelp  = regexp.MustCompile(`(?m)--[a-z-]+| -[a-z],|^  [a-z]+(?: [a-z]+)? `)
	inXML   = regexp.MustCompile(`<[a-z-]+|\b[a-z]+="`)
	inReply = regexp.MustCompile(`(?m)^(?:completed \d+ of \d+|(?:total|order): ".*"|next: |picture: )`)
)

// breaks lists what a program that was written for one answer would miss in the other.
func breaks(then, now call) (broken []string) {
	if now.Status != then.Status || now.Pictures != then.Pictures {
		return []string{fmt.Sprintf("status %d and %d pictures, which were %d and %d", now.Status, now.Pictures, then.Status, then.Pictures)}
	}
	var was, is any
	if json.Unmarshal([]byte(then.Output), &was) == nil {
		if err := json.Unmarshal([]byte(now.Output), &is); err != nil {
			return []string{"it is no longer JSON"}
		}
		if then.Tool == listTools || then.String() == "journey schema" {
			return narrowed("", was, is)
		}
		return missing("", was, is)
	}
	parts := inReply
	if slices.Contains(then.Command, "--help") {
		parts = inHelp
	} else if then.File != "" {
		parts = inXML
	}
	found := parts.FindAllString(now.Output, -1)
	for _, part := range parts.FindAllString(then.Output, -1) {
		if !slices.Contains(found, part) {
			broken = append(broken, fmt.Sprintf("%q is gone", part))
		}
	}
	return broken
}

// mayDiffer are the values that are for people, or change from run to run.
var mayDiffer = regexp.MustCompile(`\.(ms|message|error|problem|ref|candidates|warnings|errors|revision|digest)(\.\d+)?$`)

// missing lists the values that are gone or different. More fields may be added.
func missing(path string, was, is any) (broken []string) {
	if reflect.TypeOf(was) != reflect.TypeOf(is) {
		return []string{fmt.Sprintf("%s was %v and is %v", path, was, is)}
	}
	if mayDiffer.MatchString(path) {
		return nil
	}
	switch was := was.(type) {
	case map[string]any:
		for name, value := range was {
			broken = append(broken, missing(path+"."+name, value, is.(map[string]any)[name])...)
		}
	case []any:
		is := is.([]any)
		if len(is) != len(was) {
			return []string{fmt.Sprintf("%s had %d items and has %d", path, len(was), len(is))}
		}
		for i := range was {
			broken = append(broken, missing(fmt.Sprint(path, ".", i), was[i], is[i])...)
		}
	default:
		if was != is {
			return []string{fmt.Sprintf("%s was %v and is %v", path, was, is)}
		}
	}
	return broken
}

// narrowed lists where a JSON Schema has lost a property or a value, has changed a type, or requires more.
func narrowed(path string, was, is any) (broken []string) {
	then, _ := was.(map[string]any)
	now, there := is.(map[string]any)
	if then == nil {
		return nil
	} else if !there {
		return []string{path + " is gone"}
	}
	list := func(value any) []any {
		if many, ok := value.([]any); ok || value == nil {
			return many
		}
		return []any{value}
	}
	for _, keyword := range []string{"type", "enum", "const"} {
		if now[keyword] != nil && then[keyword] == nil {
			broken = append(broken, fmt.Sprintf("%s now has a %s", path, keyword))
		}
		for _, value := range list(then[keyword]) {
			if now[keyword] != nil && !slices.Contains(list(now[keyword]), value) {
				broken = append(broken, fmt.Sprintf("%s no longer takes %v", path, value))
			}
		}
	}
	for _, name := range list(now["required"]) {
		if !slices.Contains(list(then["required"]), name) {
			broken = append(broken, fmt.Sprintf("%s now requires %v", path, name))
		}
	}
	for _, keyword := range []string{"properties", "$defs"} {
		old, _ := then[keyword].(map[string]any)
		current, _ := now[keyword].(map[string]any)
		for name, schema := range old {
			broken = append(broken, narrowed(path+"."+name, schema, current[name])...)
		}
	}
	return append(broken, narrowed(path+"[]", then["items"], now["items"])...)
}

func TestABreakIsNoticed(t *testing.T) {
	t.Parallel()
	const schema = `{"properties": {"t": {"properties": {"a": {"type": "string", "enum": ["x", "y"]}}}}}`
	for _, c := range []struct {
		then     call
		old, new string
	}{
		{call{Tool: listTools, Output: schema}, `"t"`, `"u"`},
		{call{Tool: listTools, Output: schema}, `"string"`, `"number"`},
		{call{Tool: listTools, Output: schema}, `, "y"`, ``},
		{call{Tool: listTools, Output: schema}, `"t": {`, `"t": {"required": ["a"], `},
		{call{Output: `{"journeys": [{"status": "passed", "ms": 1}]}`}, `"ms"`, `"time"`},
		{call{Output: `{"journeys": [{"status": "passed"}]}`}, `passed`, `ok`},
		{call{Command: []string{"--help"}, Output: "  --json  --junit=FILE"}, "--json", "--json-lines"},
		{call{Output: "completed 2 of 2"}, "completed", "done"},
	} {
		now := c.then
		if now.Output = strings.Replace(now.Output, c.old, c.new, 1); len(breaks(c.then, now)) == 0 {
			t.Errorf("%s passes for %s", now.Output, c.then.Output)
		}
	}
}
