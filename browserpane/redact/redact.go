// Package redact removes secrets from text: the values that it has been told of, in every common encoding,
// and whatever stands in a field whose name marks it as a secret.
package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Hidden stands where a secret was.
const Hidden = "[hidden]"

const (
	// A shorter password would match all over a page. It is still hidden in its field, and by its field's name.
	shortestPassword = 4
	// Cookies also hold values such as "dark" and "en".
	shortestToken = 8
	// Servers mint tokens without end, so the oldest are forgotten.
	tokensKept    = 512
	passwordsKept = 512
	longestSecret = 8192
)

// A Redactor is safe for concurrent use. Its zero value knows no secrets.
type Redactor struct {
	mu        sync.Mutex
	passwords []string
	tokens    []string
	typing    string
	compiled  *patterns
	// forms outlive compiled, since their patterns are slow to make.
	forms map[string]form
}

type patterns struct {
	forms []form
	// words are passwords such as "admin", which are hidden only where they stand as a word.
	words []string
	// beginnings are what a page that logs each keystroke has seen.
	beginnings []string
}

// AddPassword hides a value from now on, also in what was recorded earlier.
func (r *Redactor) AddPassword(value string) {
	if len(value) >= shortestPassword {
		r.remember(&r.passwords, value, passwordsKept)
	}
}

// Typing hides a password that is still being typed, in place of its own beginning.
func (r *Redactor) Typing(value string) {
	r.mu.Lock()
	previous := r.typing
	r.typing, r.compiled = value, nil
	r.mu.Unlock()
	if !strings.HasPrefix(value, previous) {
		r.AddPassword(previous)
	}
}

// AddToken hides the value of a cookie, header or token field, unless it is too plain to be a credential.
func (r *Redactor) AddToken(value string) {
	if len(value) >= 2*shortestToken || len(value) >= shortestToken && !isWord(value) {
		r.remember(&r.tokens, value, tokensKept)
	}
}

func (r *Redactor) remember(list *[]string, value string, limit int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(value) > longestSecret || strings.Contains(Hidden, value) || slices.Contains(*list, value) {
		return
	}
	*list = append((*list)[max(0, len(*list)-limit+1):], strings.Clone(value))
	r.compiled = nil
}

// Passwords lists the known passwords, for the script that hides them in pictures and matches.
func (r *Redactor) Passwords() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.allPasswords()
}

func (r *Redactor) allPasswords() []string {
	all := append([]string{}, r.passwords...)
	if len(r.typing) >= shortestPassword {
		all = append(all, r.typing)
	}
	return all
}

func isWord(value string) bool {
	return len(value) <= 12 && !strings.ContainsFunc(value, func(c rune) bool { return !isLetter(c) })
}

func isLetter(c rune) bool { return c < unicode.MaxASCII && unicode.IsLetter(c) }

func (r *Redactor) patterns() *patterns {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.compiled != nil {
		return r.compiled
	}
	p := &patterns{}
	values := slices.Clone(r.tokens)
	for _, password := range r.allPasswords() {
		values = append(values, binaryEncodings(password)...)
		if isWord(password) {
			p.words = append(p.words, password)
		} else {
			values, p.beginnings = append(values, password), append(p.beginnings, password)
		}
	}
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	known := r.forms
	r.forms = map[string]form{}
	for _, value := range slices.Compact(values) {
		f, ok := known[value]
		if !ok {
			f = newForm(value)
		}
		r.forms[value], p.forms = f, append(p.forms, f)
	}
	r.compiled = p
	return p
}

// Text hides the known secrets. It is for what a page shows, where "Token: 5" may well be meant to be read.
func (r *Redactor) Text(text string) string {
	p := r.patterns()
	for _, f := range p.forms {
		text = f.hide(text)
	}
	for _, word := range p.words {
		text = hideWord(text, word)
	}
	return text
}

func hideWord(text, word string) string {
	var out strings.Builder
	for {
		at := strings.Index(text, word)
		if at < 0 {
			if out.Len() == 0 {
				return text
			}
			return out.String() + text
		}
		end := at + len(word)
		if at > 0 && isLetter(rune(text[at-1])) && !endsInEscape.MatchString(text[max(0, at-6):at]) ||
			end < len(text) && isLetter(rune(text[end])) {
			out.WriteString(text[:end])
		} else {
			out.WriteString(text[:at] + Hidden)
		}
		text = text[end:]
	}
}

var endsInEscape = regexp.MustCompile(`(%[0-9A-Fa-f]{2}|\\[nrt]|\\u[0-9A-Fa-f]{4})$`)

// Data hides the known secrets, their beginnings, and the values of secret fields.
// It is for addresses, bodies, console lines and logs.
func (r *Redactor) Data(text string) string {
	text = r.Text(hideFields(text))
	for _, password := range r.patterns().beginnings {
		text = hideBeginnings(text, password)
	}
	return text
}

func hideBeginnings(text, password string) string {
	shortest := max(6, len(password)/2)
	if len(password) <= shortest || !strings.Contains(text, password[:shortest]) {
		return text
	}
	for end := len(password) - 1; end >= shortest; end-- {
		// "password" begins "password123", and is not a secret.
		if beginning := password[:end]; !isWord(beginning) {
			text = strings.ReplaceAll(text, beginning, Hidden)
		}
	}
	return text
}
