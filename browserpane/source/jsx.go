package source

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
)

var (
	openingTag = regexp.MustCompile(`<([A-Za-z][\w.:-]*)`)
	attribute  = regexp.MustCompile(`^\s*([A-Za-z_][\w:-]*)(?:\s*=\s*("[^"]*"|'[^']*')?)?`)
)

// jsxLine returns line if the clue's element opens there. Otherwise it returns the line of the only element in the
// file that could be it, or 0.
func jsxLine(code string, line, column int, clue Clue) int {
	if writtenAt(code, line, column, clue.Tag) != "" {
		return line
	}
	found := 0
	for _, match := range openingTag.FindAllStringSubmatchIndex(code, -1) {
		if code[match[2]:match[3]] != clue.Tag || !couldHave(code[match[1]:], clue.Props) {
			continue
		}
		if found != 0 {
			return 0
		}
		found = strings.Count(code[:match[0]], "\n") + 1
	}
	return found
}

// writtenAt returns the tag that opens at a place, or "" unless it could be the given one.
func writtenAt(code string, line, column int, tag string) string {
	lines := strings.Split(code, "\n")
	if line < 1 || line > len(lines) {
		return ""
	}
	units := utf16.Encode([]rune(lines[line-1]))
	if column < 1 || column > len(units) {
		return ""
	}
	rest := string(utf16.Decode(units[column-1:]))
	match := openingTag.FindStringSubmatch(rest)
	if match == nil || !strings.HasPrefix(rest, match[0]) {
		return ""
	}
	// A component can be imported under any name.
	if match[1] == tag || isComponent(tag) && isComponent(match[1]) {
		return match[1]
	}
	return ""
}

func isComponent(tag string) bool {
	return tag != "" && (unicode.IsUpper(rune(tag[0])) || strings.Contains(tag, "."))
}

// couldHave reports whether the attributes at the start of code could have produced props. What it cannot read, could.
func couldHave(code string, props map[string]*string) bool {
	written := map[string]bool{}
	for {
		code = strings.TrimSpace(code)
		if strings.HasPrefix(code, ">") || strings.HasPrefix(code, "/>") {
			break
		}
		match := attribute.FindStringSubmatch(code)
		if match == nil {
			return true
		}
		name, literal := match[1], match[2]
		code = skipBraces(code[len(match[0]):], strings.HasSuffix(strings.TrimSpace(match[0]), "="))
		if name == "key" || name == "ref" || name == "children" {
			continue
		}
		written[name] = true
		value, has := props[name]
		// JSX rewrites entities and line breaks in a literal.
		comparable := literal != "" && value != nil && !strings.ContainsAny(literal, "&\n")
		if !has || comparable && *value != literal[1:len(literal)-1] {
			return false
		}
	}
	return len(written) == len(props)
}

// skipBraces drops the {expression} that an attribute's "=" introduces.
func skipBraces(code string, expected bool) string {
	if !expected {
		return code
	}
	depth := 0
	for i, char := range code {
		switch char {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return code[i+1:]
			}
		}
	}
	return ""
}
