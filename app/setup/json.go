package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"porthole/internal/jsonc"
)

const emptyJSON = "{}\n"

// jsonFormat edits JSON, with or without comments.
type jsonFormat struct{}

// entries splits a recipe into its servers, its hooks and whatever else it has at the top.
func (jsonFormat) entries(recipe string) (entries []entry) {
	d, _ := jsonc.Edit("", []byte(recipe)) // the recipes are tested
	for _, top := range d.Root.Members {
		if top.Value.Kind != jsonc.Object {
			entries = append(entries, entry{Path: []string{top.Name}, Text: d.Source(top.Value)})
		}
		for _, m := range top.Value.Members {
			e := entry{Path: []string{top.Name, m.Name}, Text: d.Source(m.Value)}
			if m.Value.Kind == jsonc.Array {
				group := m.Value.Items[0]
				e.Text, e.Hook = d.Source(group), commandOf(hooksIn(group)[0])
			}
			entries = append(entries, e)
		}
	}
	return entries
}

// hooksIn returns the hooks of a group. Cursor has no groups, so its hook stands for itself.
func hooksIn(group *jsonc.Value) []*jsonc.Value {
	if hooks := group.Get("hooks"); hooks != nil {
		return hooks.Items
	}
	return []*jsonc.Value{group}
}

func commandOf(hook *jsonc.Value) string { return hook.Get("command").Scalar() }

func findHook(list *jsonc.Value, matches func(command string) bool) (group, hook *jsonc.Value) {
	for _, group := range list.List() {
		for _, hook := range hooksIn(group) {
			if matches(commandOf(hook)) {
				return group, hook
			}
		}
	}
	return nil, nil
}

// follow returns the root and the values along a path, as far as they exist.
func follow(d *jsonc.Document, path []string) []*jsonc.Value {
	values := []*jsonc.Value{d.Root}
	for _, name := range path {
		next := values[len(values)-1].Get(name)
		if next == nil {
			break
		}
		values = append(values, next)
	}
	return values
}

func edit(file, content string) (*jsonc.Document, error) {
	if strings.Trim(content, "\ufeff \t\r\n") == "" {
		content += emptyJSON
	}
	return jsonc.Edit(file, []byte(content))
}

// wrapped gives the entry's text inside what the names of its path from the given one on stand for.
func (e entry) wrapped(from int) string {
	text := e.Text
	if e.Hook != "" && from < len(e.Path) {
		text = "[" + text + "]"
	}
	for _, name := range slices.Backward(e.Path[min(from+1, len(e.Path)):]) {
		text = fmt.Sprintf("{%q: %s}", name, text)
	}
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(text), "", "\t") // the recipes are tested
	if from == len(e.Path) {
		return indented.String()
	}
	return fmt.Sprintf("%q: %s", e.Path[from], &indented)
}

func (jsonFormat) add(file, content string, e *entry) (string, error) {
	d, err := edit(file, content)
	if err != nil {
		return "", err
	}
	values := follow(d, e.Path)
	in, wanted := values[len(values)-1], jsonc.Object
	if e.Found = len(values) - 1; e.Found == len(e.Path) {
		// The person may have written the hook with flags, or with another path.
		words := e.Hook[max(0, strings.LastIndex(e.Hook, " turn ")):]
		_, hook := findHook(in, func(command string) bool {
			program, _, found := strings.Cut(command, words)
			return strings.HasPrefix(command, e.Hook) || found && strings.Contains(strings.ToLower(program), "porthole")
		})
		if wanted = jsonc.Array; e.Hook == "" || hook != nil {
			return content, nil
		}
	}
	if in.Kind != wanted {
		return "", jsonc.Errorf(file, in.Line, "this is %s, and must be %s", in.Kind, wanted)
	}
	err = d.Append(in, e.wrapped(e.Found))
	return d.String(), err
}

func (jsonFormat) remove(file, content string, e entry) (string, string, error) {
	d, err := edit(file, content)
	if err != nil {
		return "", "", err
	}
	values := follow(d, e.Path)
	if len(values) <= len(e.Path) || len(e.Path) == 0 {
		return content, "", nil
	}
	in, child := values[len(values)-2], values[len(values)-1]
	switch {
	case e.Hook != "":
		group, hook := findHook(child, func(command string) bool { return strings.HasPrefix(command, e.Hook) })
		if in, child = child, group; hook == nil {
			return content, "", nil
		} else if len(hooksIn(group)) > 1 {
			in, child = group.Get("hooks"), hook
		}
	case len(e.Path) == 1 && len(d.Root.Members) > 1:
		return content, "", nil // such as Cursor's version, which the person's own hooks need
	}
	removed := d.Source(child)
	err = d.Remove(in, child)
	// What was made to hold the entry goes too, unless it has come to hold more.
	for depth := len(e.Path); depth > e.Found && err == nil; depth-- {
		if values = follow(d, e.Path[:depth]); len(values) > depth && d.Blank(values[depth]) {
			err = d.Remove(values[depth-1], values[depth])
		}
	}
	return d.String(), removed, err
}

func (jsonFormat) show(e entry) string { return strings.Join(e.Path, ".") + ": " + e.Text }
