package jsonc

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// Prepend returns a file, in UTF-8, with item at the start of the list that the names lead to. The objects and the
// list are made if need be, and all else stays as it was written.
func Prepend(file string, data []byte, item string, names ...string) ([]byte, error) {
	return prepend(file, data, Array, item, names)
}

// PrependMember is [Prepend] for an object, and a member such as `"name": 1`.
func PrependMember(file string, data []byte, member string, names ...string) ([]byte, error) {
	return prepend(file, data, Object, member, names)
}

func prepend(file string, data []byte, into Kind, item string, names []string) ([]byte, error) {
	at, err := Parse(file, data)
	if err != nil {
		return nil, err
	}
	text, err := toText(file, data)
	if err != nil {
		return nil, err
	}
	depth := 1
	for ; len(names) > 0 && at.Get(names[0]) != nil; depth++ {
		at, names = at.Get(names[0]), names[1:]
	}
	if wanted := map[bool]Kind{true: into, false: Object}[len(names) == 0]; at.Kind != wanted {
		return nil, Errorf(file, at.Line, "this must be %s", wanted)
	}
	for i, name := range slices.Backward(names) {
		item = fmt.Sprintf(map[bool]string{true: "%q: [%s]", false: "%q: {%s}"}[i == len(names)-1 && into == Array], name, item)
	}
	end := "\n" + strings.Repeat("  ", depth-1)
	if len(at.Items)+len(at.Members) > 0 {
		end = ","
	}
	text = text[:at.start+1] + "\n" + strings.Repeat("  ", depth) + item + end + text[at.start+1:]
	if bytes.Contains(data, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text), nil
}
