package source

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// A tag's attributes, up to a ">" that is in no string and no braces.
	templateTag = regexp.MustCompile(`<([A-Za-z][\w.:-]*)((?:"[^"]*"|'[^']*'|\{[^}]*\}|[^>"'{])*)>`)
	// An attribute of any kind. Only a plain name with a literal can be compared.
	templateAttribute = regexp.MustCompile(`([^\s=]+)(?:="([^"]*)"|='[^']*')?`)
	plainName         = regexp.MustCompile(`^[a-z][a-z-]*$`)
	passesOn          = regexp.MustCompile(`\{@render |<slot\b`)
)

// A templateElement is an opening tag in a Vue or Svelte file.
type templateElement struct {
	line             int
	name, attributes string
	// content runs up to the first closing tag of its name.
	content string
}

func templateElements(code string) (elements []templateElement) {
	line, counted := 1, 0
	for _, at := range templateTag.FindAllStringSubmatchIndex(code, -1) {
		line, counted = line+strings.Count(code[counted:at[0]], "\n"), at[0]
		e := templateElement{line: line, name: code[at[2]:at[3]], attributes: code[at[4]:at[5]]}
		if content, _, closed := strings.Cut(code[at[1]:], "</"+e.name); closed && !strings.HasSuffix(e.attributes, "/") {
			e.content = content
		}
		elements = append(elements, e)
	}
	return elements
}

// is takes <pay-button> for PayButton, though not <button> for Button.
func (e templateElement) is(tag string) bool {
	return e.name == tag || strings.Contains(e.name, "-") && strings.EqualFold(strings.ReplaceAll(e.name, "-", ""), tag)
}

func (e templateElement) contradicts(props map[string]*string) bool {
	for _, match := range templateAttribute.FindAllStringSubmatch(e.attributes, -1) {
		name, literal := match[1], match[2]
		// Vue merges classes and styles with those that are bound.
		if !plainName.MatchString(name) || strings.HasPrefix(name, "v-") || slices.Contains([]string{"class", "style", "key", "ref", "is"}, name) {
			continue
		}
		if value, has := props[name]; literal != "" && !strings.Contains(literal, "&") && (!has || value != nil && *value != literal) {
			return true
		}
	}
	return false
}

// readTemplate gives the line of the clue's element, and whether it only passes on its user's content. Vue tells no
// line, so it is that of the only element in the file that could be the one, or 0.
func readTemplate(code string, clue Clue) (line int, wraps bool) {
	all := templateElements(code)
	could := slices.DeleteFunc(slices.Clone(all), func(e templateElement) bool { return !e.is(clue.Tag) })
	if clue.Line > 0 {
		return clue.Line, slices.ContainsFunc(could, func(e templateElement) bool {
			return e.line == clue.Line && (passesOn.MatchString(e.content) || e.content == "" && strings.Contains(e.attributes, "{..."))
		})
	}
	could = slices.DeleteFunc(could, func(e templateElement) bool { return e.contradicts(clue.Props) })
	says := func(e templateElement) bool { return strings.Join(strings.Fields(e.content), " ") == clue.Text }
	if clue.Text != "" && slices.ContainsFunc(could, says) {
		could = slices.DeleteFunc(could, func(e templateElement) bool {
			return !says(e) && e.content != "" && !strings.ContainsAny(e.content, "<{&")
		})
	}
	// <component :is> can stand for any element.
	if len(could) != 1 || slices.ContainsFunc(all, func(e templateElement) bool { return strings.EqualFold(e.name, "component") }) {
		return 0, clue.Wraps
	}
	return could[0].line, clue.Wraps
}
