package jsonc

import (
	"encoding/json"
	"strings"
)

// Text is a string that may also be written as an object or a list, and then holds that value's JSON.
type Text string

// JSON is the value as plain JSON on one line, with its members in their written order.
func (v *Value) JSON() string {
	var parts []string
	switch v.Kind {
	case Null:
		return "null"
	case String:
		return quote(v.Text)
	case Array:
		for _, item := range v.Items {
			parts = append(parts, item.JSON())
		}
		return "[" + strings.Join(parts, ",") + "]"
	case Object:
		for _, m := range v.Members {
			parts = append(parts, quote(m.Name)+":"+m.Value.JSON())
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return v.Text
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
