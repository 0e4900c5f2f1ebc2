// Package redact hides secrets in text that leaves the browser. It guarantees:
//
//   - A known value that looks like a secret is hidden everywhere, however it is escaped, and also when it is cut short.
//   - An ordinary value, such as the password "admin" or a time zone in a cookie, is hidden only where it serves as a
//     secret: in its field, header or cookie.
//   - The time taken is linear in the length of the text.
package redact

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Hidden stands where a secret was.
const Hidden = "[hidden]"

const (
	// Servers mint tokens without end, so the oldest are forgotten. The same limit holds for passwords.
	maxKept       = 512
	longestSecret = 8192
)

// A Redactor is safe for concurrent use. Its zero value knows no secrets.
type Redactor struct {
	mu                sync.RWMutex
	known             map[string]*secret
	passwords, tokens []*secret
	// typing is the password that is being typed. Each key replaces it.
	typing *secret
	// passwordFields holds the names of the password fields that pages have had.
	passwordFields map[string]bool
	index          index
}

type secret struct {
	value   string
	needles []needle
	// entered is set for what a user or a journey enters, and inField if that was in a password field.
	entered, inField bool
}

func newSecret(value string, entered, inField bool) *secret {
	s := &secret{value: strings.Clone(value), entered: entered, inField: inField}
	add := func(text string, enough int) {
		if len(text) >= keySize {
			s.needles = append(s.needles, needle{text, s, min(enough, len(text))})
		}
	}
	if entered {
		for _, text := range binaryEncodings(value) {
			add(text, len(text))
		}
		if isOrdinaryPassword(value) {
			return s
		}
	}
	for _, text := range spellings(s.value) {
		enough := 16
		if entered {
			// "password" begins "password123", and is no secret.
			for enough = max(keySize, len(text)/2); enough < len(text) && isOrdinaryPassword(text[:enough]); enough++ {
			}
		} else {
			for ; enough < len(text) && !isRandom(text[:enough]); enough *= 2 {
			}
		}
		add(text, enough)
	}
	return s
}

// AddPassword takes the value of a password field. It is hidden from now on, also in what was recorded earlier.
func (r *Redactor) AddPassword(value string) { r.remember(&r.passwords, value, true, true) }

// AddSecret takes the value of a journey's {{secret.NAME}}, which may be entered in any field.
func (r *Redactor) AddSecret(value string) { r.remember(&r.passwords, value, true, false) }

func (r *Redactor) addToken(value string) { r.remember(&r.tokens, value, false, false) }

// AddPasswordField takes the name under which a form sends a password.
func (r *Redactor) AddPasswordField(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.passwordFields == nil || len(r.passwordFields) > maxKept {
		r.passwordFields = map[string]bool{}
	}
	r.passwordFields[head(name)] = name != ""
}

// Typing takes a password that is still being typed, in place of its own beginning.
func (r *Redactor) Typing(value string) {
	if len(value) > longestSecret {
		return
	}
	r.mu.Lock()
	previous := r.typing
	r.typing = newSecret(value, true, true)
	r.index.add(r.typing)
	if previous != nil {
		r.index.remove(previous)
	}
	r.mu.Unlock()
	if previous != nil && !strings.HasPrefix(value, previous.value) {
		r.AddPassword(previous.value)
	}
}

func (r *Redactor) knows(value string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.known[value] != nil
}

func (r *Redactor) remember(list *[]*secret, value string, entered, inField bool) {
	if value == "" || len(value) > longestSecret || strings.Contains(value, Hidden) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if old := r.known[value]; old != nil && (old.entered || !entered) {
		old.inField = old.inField || inField
		return
	}
	if len(*list) >= maxKept {
		oldest := (*list)[0]
		r.index.remove(oldest)
		if *list = (*list)[1:]; r.known[oldest.value] == oldest {
			delete(r.known, oldest.value)
		}
	}
	if r.known == nil {
		r.known = map[string]*secret{}
	}
	s := newSecret(value, entered, inField)
	*list, r.known[s.value] = append(*list, s), s
	r.index.add(s)
}

// Learn takes note of the tokens in a body or an address, to hide them wherever they appear.
func (r *Redactor) Learn(text string) {
	var tokens, keys []string
	for l := range layers(text) {
		s := scanner{text: l.text, found: func(f field) {
			value := l.text[f.start:f.end]
			if f.kind == maybeName && isRandom(value) && len(keys) < 10 && !slices.Contains(keys, value) {
				keys = append(keys, value)
			} else if f.kind >= tokenName && len(tokens) < 50 && isToken(value) && (f.certain || isRandom(value)) {
				tokens = append(tokens, value)
			}
		}}
		s.run()
	}
	// Many values under a name such as "key" are the ids of a list, which the page may well show.
	if len(keys) <= 2 && !strings.HasPrefix(text, "<") {
		tokens = append(tokens, keys...)
	}
	for _, token := range tokens {
		r.addToken(token)
	}
}

// Passwords lists the values of password fields that are hidden everywhere. The page's script keeps checks from
// probing them.
func (r *Redactor) Passwords() []string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	all := []string{}
	for _, s := range append(slices.Clip(r.passwords), r.typing) {
		if s != nil && s.inField && !isOrdinaryPassword(s.value) {
			all = append(all, s.value)
		}
	}
	return all
}

// IsSecret reports whether a whole value is a known secret that is hidden everywhere.
func (r *Redactor) IsSecret(value string) bool { return value != Hidden && r.Text(value) == Hidden }

// A use is what a text is for. Each hides all that the one before it does.
type use int

const (
	pageText use = iota
	address
	data
	sent
)

// Text hides known secrets, and those that are evident by their form. It is for what a page shows, where "Token: 5"
// may well be meant to be read.
func (r *Redactor) Text(text string) string { return r.hide(text, pageText) }

// Address is for an address that will be used again. It also hides passwords and tokens in their fields, but keeps
// an ordinary value such as that in ?auth=login.
func (r *Redactor) Address(text string) string { return r.hide(text, address) }

// Data is for bodies, console lines, logs and the addresses in them. It also hides whatever is in a secret's field,
// and the beginnings of a password, which a page that logs each key has seen.
func (r *Redactor) Data(text string) string { return r.hide(text, data) }

// Sent is for a request's body. It also hides an ordinary password in a field whose name says nothing.
func (r *Redactor) Sent(text string) string { return r.hide(text, sent) }

// Strip returns an address without its user, and without the parameters and parts that Address would hide.
func (r *Redactor) Strip(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if u.User == nil && r.Address(address) == address {
		return address
	}
	isSecret := func(part string) bool { return r.Address(part) != part }
	u.User, u.RawQuery = nil, strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), isSecret), "&")
	if isSecret(u.EscapedFragment()) {
		u.Fragment = ""
	}
	if isSecret(u.String()) {
		return u.Scheme + "://" + u.Host + "/"
	}
	return u.String()
}

// Find lists the parts of text that Text hides.
func (r *Redactor) Find(text string) []string {
	parts := []string{}
	for _, s := range r.spans(text, pageText) {
		// The password in an address may be a word that is elsewhere too.
		if s.start > 0 && text[s.start-1] == ':' && strings.HasPrefix(text[s.end:], "@") {
			s = span{s.start - 1, s.end + 1}
		}
		parts = append(parts, text[s.start:s.end])
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

func (r *Redactor) hide(text string, u use) string {
	return replace(text, r.spans(text, u), func(string) string { return Hidden })
}

func (r *Redactor) spans(text string, u use) (spans []span) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for l := range layers(text) {
		found := func(s span) { spans = append(spans, l.original(s)) }
		r.index.find(l.text, func(n needle, match span) bool {
			size, cutShort := match.end-match.start, strings.HasPrefix(l.text[match.end:], "…")
			return size == len(n.text) || cutShort && !isOrdinaryPassword(n.text[:size]) || size >= n.enough && (u >= data || !n.secret.entered)
		}, found)
		findEvident(l.text, found)
		if u >= address {
			s := scanner{text: l.text, wantsAll: len(r.passwords) > 0 || r.typing != nil, found: func(f field) {
				if r.hidesLocked(f, l.text[f.start:f.end], u) {
					found(f.span)
				}
			}}
			s.run()
		}
	}
	return merged(spans)
}

func (r *Redactor) wasEntered(value string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.enteredLocked(value) != nil
}

func (r *Redactor) enteredLocked(value string) *secret {
	if r.typing != nil && r.typing.value == value {
		return r.typing
	}
	if len(value) < 256 {
		if s := r.known[value]; s != nil && s.entered {
			return s
		}
	}
	return nil
}

func (r *Redactor) hidesLocked(f field, value string, u use) bool {
	switch {
	case r.enteredLocked(value) != nil && (f.kind != otherName || r.passwordFields[f.name] || u == sent && !isPlainName(f.name)):
		return true
	case f.kind >= tokenName:
		numbered := len(value) >= 6 && strings.ContainsAny(head(value), "0123456789")
		return f.certain && (u >= data || f.kind == passwordName || numbered) || isToken(value)
	}
	// In an address, ?key= names a record as often as not, but a long ?code= is OAuth's.
	return f.kind == maybeName && (isRandom(value) && (u >= data || f.name != "key") || f.name == "code" && len(value) >= 20 && isToken(value))
}

// ForMatching returns an address with a stand-in for each password that pattern does not spell out, so that a check
// cannot find one letter by letter. restore puts them back in a part of the result.
func (r *Redactor) ForMatching(text, pattern string) (guarded string, restore func(string) string) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	var spans []span
	for l := range layers(text) {
		found := func(s span) { spans = append(spans, l.original(s)) }
		r.index.find(l.text, func(n needle, match span) bool { return n.secret.inField && match.end-match.start == len(n.text) }, found)
		s := scanner{text: l.text, wantsAll: true, found: func(f field) {
			if s := r.enteredLocked(l.text[f.start:f.end]); s != nil && s.inField && (f.kind != otherName || r.passwordFields[f.name]) {
				found(f.span)
			}
		}}
		s.run()
	}
	var pairs []string
	guarded = replace(text, merged(spans), func(password string) string {
		if slices.ContainsFunc(spellings(password), func(text string) bool { return strings.Contains(pattern, text) }) {
			return password
		}
		pairs = append(pairs, "hidden"+strconv.Itoa(len(pairs))+"password", password)
		return pairs[len(pairs)-2]
	})
	return guarded, strings.NewReplacer(pairs...).Replace
}

func merged(spans []span) (out []span) {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	for _, s := range spans {
		if last := len(out) - 1; last >= 0 && s.start <= out[last].end {
			out[last].end = max(out[last].end, s.end)
		} else {
			out = append(out, s)
		}
	}
	return out
}

func replace(text string, spans []span, with func(string) string) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	last := 0
	for _, s := range spans {
		out.WriteString(text[last:s.start])
		out.WriteString(with(text[s.start:s.end]))
		last = s.end
	}
	return out.String() + text[last:]
}
