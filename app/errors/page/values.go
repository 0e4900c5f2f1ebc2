package page

import (
	"regexp"
	"strconv"
	"strings"

	"porthole/internal/text"
)

// A Value is a piece of a console line. An object or an array has its members, and its Text is then a summary.
type Value struct {
	Key     string  `json:"key,omitempty"`
	Text    string  `json:"text"`
	Members []Value `json:"members,omitempty"`
}

const (
	longestSummary = 120
	// deepestValue is beyond what the page's script writes, and bounds what a page could forge.
	deepestValue = 16
)

// Values splits a console line into its words and its objects, or returns nil if it has no object. It reads what the
// page's script wrote, once its secrets are gone, so an opened object shows no more than a line could.
func Values(line string) (values []Value) {
	words := 0
	addWords := func(end int) {
		if text := strings.TrimSpace(line[words:end]); text != "" {
			values = append(values, Value{Text: text})
		}
	}
	for at, tries := 0, 0; at < len(line) && tries < 100; at++ {
		if line[at] != '{' && line[at] != '[' {
			continue
		}
		tries++
		// "[vite]" is a word.
		if value, rest, ok := readValue(line[at:], 0); ok && len(value.Members) > 0 {
			addWords(at)
			values, words = append(values, value), len(line)-len(rest)
			at = words - 1
		}
	}
	if values != nil {
		addWords(len(line))
	}
	return values
}

var (
	memberKey = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|[^{}\[\],]*?): ?`)
	quoted    = regexp.MustCompile(`^"(?:[^"\\]|\\.)*"`)
	// A word in brackets, such as [function save] or [hidden], or an object that was too deep to be written.
	bracketed = regexp.MustCompile(`^(\[[\pL…][^\[\]{},]*\]|\{…\})`)
	bare      = regexp.MustCompile(`^[^,\]}]*`)
)

func readValue(text string, depth int) (value Value, rest string, ok bool) {
	closer := map[string]string{"{": "}", "[": "]"}[text[:min(1, len(text))]]
	leaf := quoted.FindString(text) + bracketed.FindString(text)
	if leaf == "" && closer == "" {
		leaf = bare.FindString(text)
	}
	if leaf != "" || closer == "" || depth > deepestValue {
		return Value{Text: leaf}, text[len(leaf):], leaf != ""
	}
	for rest = text[1:]; !strings.HasPrefix(rest, closer); {
		key := strconv.Itoa(len(value.Members))
		if strings.HasPrefix(rest, "…") {
			key = ""
		} else if closer == "}" {
			written := memberKey.FindString(rest)
			if written == "" {
				return Value{}, "", false
			}
			key, rest = strings.TrimSuffix(strings.TrimSpace(written), ":"), rest[len(written):]
		}
		var member Value
		if member, rest, ok = readValue(rest, depth+1); !ok {
			return Value{}, "", false
		}
		member.Key = key
		value.Members = append(value.Members, member)
		if after, more := strings.CutPrefix(rest, ","); more {
			rest = strings.TrimPrefix(after, " ")
		} else if !strings.HasPrefix(rest, closer) {
			return Value{}, "", false
		}
	}
	rest = rest[1:]
	value.Text = summary(text[:len(text)-len(rest)])
	return value, rest, true
}

func summary(written string) string { return text.Clip(written, longestSummary) }
