package setup

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"porthole/internal/jsonc"
)

const byteOrderMark = "\ufeff"

// tomlFormat adds one table at the end of a file.
type tomlFormat struct{}

func (tomlFormat) entries(recipe string) []entry {
	return []entry{{Path: tables(recipe)[0].key, Text: recipe}}
}

func (tomlFormat) show(e entry) string { return e.Text }

// hasKey fails for a file that is no TOML.
func hasKey(file, content string, key []string) (bool, error) {
	var value any
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(content, byteOrderMark)), &value); err != nil {
		line := 0
		if decoding, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = decoding.Position()
		}
		return false, jsonc.Errorf(file, line, "this is not TOML in UTF-8: %s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	for _, name := range key {
		table, _ := value.(map[string]any)
		value = table[name]
	}
	return value != nil, nil
}

func (tomlFormat) add(file, content string, e *entry) (string, error) {
	if has, err := hasKey(file, content, e.Path); has || err != nil {
		return content, err
	}
	eol := "\n"
	if strings.Contains(content, "\r\n") {
		eol = "\r\n"
	}
	text := strings.ReplaceAll(e.Text, "\n", eol)
	if body := trimLineEnd(content); strings.TrimPrefix(content, byteOrderMark) == "" {
		content += text + eol
	} else {
		content = body + eol + eol + text + content[len(body):]
	}
	if has, _ := hasKey(file, content, e.Path); !has {
		return "", jsonc.Errorf(file, 0, "%s cannot be added to as it is written: give each server a [%[1]s.NAME] table", e.Path[0])
	}
	return content, nil
}

func trimLineEnd(text string) string { return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r") }

// remove takes out the table and those inside it, which Codex adds to keep answers about tools.
func (tomlFormat) remove(file, content string, e entry) (rest, removed string, _ error) {
	if _, err := hasKey(file, content, e.Path); err != nil {
		return "", "", err
	}
	rest = strings.TrimPrefix(content, byteOrderMark)
	mark := content[:len(content)-len(rest)]
	for _, t := range slices.Backward(tables(rest)) {
		if len(t.key) < len(e.Path) || !slices.Equal(t.key[:len(e.Path)], e.Path) {
			continue
		}
		before, after := trimLineEnd(trimLineEnd(rest[:t.start])), rest[t.end:]
		if t.start == 0 {
			after = strings.TrimLeft(after, "\r\n")
		}
		rest, removed = before+after, rest[t.start:t.end]+removed
	}
	if has, err := hasKey(file, rest, e.Path); has || err != nil {
		return "", "", jsonc.Errorf(file, 0, "%s has been rewritten, so it is for you to remove", strings.Join(e.Path, "."))
	}
	return mark + rest, removed, nil
}

// A table reaches from the start of its header's line to the end of its last value's. Comments below that are not its.
type table struct {
	key        []string
	start, end int
}

func tables(content string) (all []table) {
	lineEnd := func(r unstable.Range) int {
		at := int(r.Offset + r.Length)
		return at + strings.IndexAny(content[at:]+"\n", "\r\n")
	}
	var parser unstable.Parser
	for parser.Reset([]byte(content)); parser.NextExpression(); {
		switch node := parser.Expression(); {
		case node.Kind == unstable.Table || node.Kind == unstable.ArrayTable:
			var t table
			for key := node.Key(); key.Next(); {
				t.key, t.end = append(t.key, string(key.Node().Data)), lineEnd(key.Node().Raw)
			}
			t.start = strings.LastIndex(content[:t.end], "\n") + 1
			all = append(all, t)
		case node.Kind == unstable.KeyValue && len(all) > 0:
			all[len(all)-1].end = lineEnd(node.Raw)
		}
	}
	return all
}
