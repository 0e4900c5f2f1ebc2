package jsonc

import (
	"bytes"
	"maps"
	"slices"
	"strings"
)

// Replace returns a file, in UTF-8, with the values that choose names replaced by other JSON. None may lie in another.
func Replace(file string, data []byte, choose func(root *Value) map[*Value]string) ([]byte, error) {
	root, err := Parse(file, data)
	if err != nil {
		return nil, err
	}
	text, err := toText(file, data)
	if err != nil {
		return nil, err
	}
	changes := choose(root)
	for _, v := range slices.SortedFunc(maps.Keys(changes), func(a, b *Value) int { return b.start - a.start }) {
		text = text[:v.start] + changes[v] + text[v.end:]
	}
	if bytes.Contains(data, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text), nil
}
