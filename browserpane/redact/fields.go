package redact

import (
	"strings"
)

// A field is a value in a text, with the name that it stands under.
type field struct {
	name string
	kind nameKind
	span
	// certain is unset where the syntax could be prose, as in "Unexpected token: <".
	certain bool
}

// A scanner finds named values in one pass over text of any format: JSON, forms, addresses, XML, HTML, source, logs.
// It cannot parse them, since they come cut off, mixed and quoted inside one another.
type scanner struct {
	text string
	// wantsAll asks for fields whose names say nothing, too.
	wantsAll bool
	found    func(field)

	// The two halves of a pair such as <input name=token value=x>, in the current tag or object.
	pairName  string
	pairValue span
	// These remember where a search ended, so that no text is searched twice.
	bareEnd, lineEnd, containerEnd int
}

func isNameByte(c byte) bool {
	return isLetter(c) || isDigit(c) || c >= 0x80 || c == '_' || c == '-' || c == '.' || c == '[' || c == ']'
}

func (s *scanner) run() {
	for i := 0; i < len(s.text); {
		start := i
		for i < len(s.text) && isNameByte(s.text[i]) {
			i++
		}
		if i > start {
			s.word(start, i)
			continue
		}
		if c := s.text[i]; c == '<' || c == '>' || c == '{' || c == '}' {
			s.pairName, s.pairValue = "", span{}
		}
		i++
	}
}

func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

// near is the text from i on, as far as a name may be from its value.
func (s *scanner) near(i int) string { return s.text[min(i, len(s.text)):min(i+256, len(s.text))] }

func (s *scanner) skipSpace(i int) int {
	near := s.near(i)
	return i + len(near) - len(strings.TrimLeft(near, " \t\r\n"))
}

// until returns where the next of some bytes is, or the text's end. known holds the last answer for the same bytes.
func (s *scanner) until(i int, stops string, known *int) int {
	if *known < i || *known == 0 {
		*known = len(s.text)
		if n := strings.IndexAny(s.text[i:], stops); n >= 0 {
			*known = i + n
		}
	}
	return *known
}

func (s *scanner) bare(i int) span { return span{i, s.until(i, "&# \t\r\n\"';<>", &s.bareEnd)} }
func (s *scanner) line(i int) span { return span{i, s.until(i, "\r\n", &s.lineEnd)} }

// quoted is the content of the string that opens at i.
func (s *scanner) quoted(i int) span {
	end := i + 1
	for ; end < len(s.text) && s.text[end] != s.text[i]; end++ {
		if s.text[end] == '\\' {
			end++
		}
	}
	return span{i + 1, min(end, len(s.text))}
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func (s *scanner) report(name string, kind nameKind, value span, certain bool) {
	if value.end > value.start && (kind != otherName || s.wantsAll) {
		s.found(field{name, kind, value, certain})
	}
}

// word looks at what follows a word that may be a name.
func (s *scanner) word(start, end int) {
	name, next := s.text[start:end], end
	if isQuote(s.at(next)) {
		next++
	}
	quotedName := next > end
	next = s.skipSpace(next)
	switch c := s.at(next); {
	case s.opensTag(start) && s.at(end) != ':':
		s.element(name, end)
	case c == '=' && s.at(next+1) == '>':
		s.assignment(name, s.skipSpace(next+2), false, quotedName)
	case c == '=' && next == end && s.at(next+1) != '=':
		s.assignment(name, next+1, true, false)
	case c == ':' || c == '=':
		s.assignment(name, s.skipSpace(next+1), false, quotedName)
	case next == end || quotedName:
	case strings.EqualFold(name, "bearer"):
		s.report(name, tokenName, s.bare(next), false)
	case strings.HasPrefix(name, "--"):
		s.report(name, kindOf(name), s.bare(next), false)
	case name[0]|0x20 == 'p' && kindOf(name) == passwordName: // as from console.log("password", value)
		s.report(name, maybeName, s.bare(next), false)
	}
}

// opensTag reports whether a name follows "<" or "<prefix:".
func (s *scanner) opensTag(start int) bool {
	if s.at(start-1) == ':' {
		for start--; isLetter(s.at(start-1)) || isDigit(s.at(start-1)); start-- {
		}
	}
	return s.at(start-1) == '<'
}

// assignment handles name=value and name: value. tight is set for the first, which is how forms and addresses write it.
func (s *scanner) assignment(name string, i int, tight, quotedName bool) {
	kind := kindOf(name)
	isPairName, isPairValue := name == "name" || name == "key" || name == "type", name == "value" || name == "content"
	if kind == otherName && !isPairName && !isPairValue && !s.wantsAll || i >= len(s.text) {
		return
	}
	var value span
	certain := true
	switch c := s.text[i]; {
	case isQuote(c) && !quotedName && strings.IndexByte(",}])>", s.at(i+1)) >= 0:
		return // the quote closes a text such as "Password:"
	case isQuote(c):
		value = s.quoted(i)
	case (c == '{' || c == '[') && !tight && !strings.HasPrefix(s.text[i:], Hidden):
		if kind != otherName && i >= s.containerEnd {
			s.container(name, kind, i)
		}
		return
	case !tight && !quotedName && (strings.EqualFold(name, "authorization") || strings.HasSuffix(strings.ToLower(name), "cookie")):
		value = s.line(i)
	case tight:
		value = s.bare(i)
	default:
		value = s.bare(i)
		if n := strings.IndexAny(head(s.text[i:value.end]), ",})"); n >= 0 {
			value.end = i + n
		}
		certain = quotedName && value.end-i >= 4 && isDigit(c)
	}
	s.report(name, kind, value, certain)
	switch {
	case isPairValue:
		s.pairValue = value
	case isPairName && kindOf(s.pairName) < tokenName && value.end-value.start < 100 && (name == "name" || kindOf(s.text[value.start:value.end]) != otherName):
		s.pairName = s.text[value.start:value.end]
		if rest := s.near(value.end + 1); name == "name" && tight && strings.HasPrefix(rest, "\r\n") {
			if n := strings.Index(rest, "\r\n\r\n"); n >= 0 { // a part of a multipart form
				s.pairValue = s.line(value.end + 1 + n + 4)
			}
		}
	}
	if s.pairName != "" && s.pairValue != (span{}) {
		s.report(s.pairName, kindOf(s.pairName), s.pairValue, true)
		s.pairName, s.pairValue = "", span{}
	}
}

// container handles the strings at any depth of a value such as that in "token": {"value": "x"}.
func (s *scanner) container(name string, kind nameKind, i int) {
	key := ""
	for depth := 0; i < len(s.text); i++ {
		switch c := s.text[i]; {
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case isQuote(c):
			value := s.quoted(i)
			switch i = value.end; {
			case s.at(s.skipSpace(i+1)) == ':':
				key = s.text[value.start:value.end]
			case depth == 1 && (key == "" || key == "value"):
				s.report(name, kind, value, key != "")
			case !isPlainName(head(key)):
				s.report(name, maybeName, value, false)
			}
		}
		if depth == 0 {
			break
		}
	}
	s.containerEnd = i
}

// element handles the first text in an XML element, as in <password>x</password> or <token><value>x</value></token>.
func (s *scanner) element(name string, i int) {
	kind := kindOf(name)
	if kind == otherName || name == "code" { // <code> is HTML's
		return
	}
	for range 3 {
		n := strings.IndexByte(s.near(i), '>')
		if n < 0 || s.at(i+n-1) == '/' {
			return
		}
		i = s.skipSpace(i + n + 1)
		if n := strings.Index(s.near(i), "]]>"); n >= 0 && strings.HasPrefix(s.near(i), "<![CDATA[") {
			s.report(name, kind, span{i + len("<![CDATA["), i + n}, true)
			return
		}
		if s.at(i) != '<' {
			if n := strings.IndexByte(s.text[min(i, len(s.text)):], '<'); n >= 0 && s.at(i+n+1) == '/' {
				s.report(name, kind, span{i, i + len(strings.TrimSpace(s.text[i:i+n]))}, true)
			}
			return
		}
		if s.at(i+1) == '/' {
			return
		}
	}
}

// findEvident reports what is a secret by its form alone: a JSON Web Token, and the password in an address.
func findEvident(text string, found func(span)) {
	for i := 0; ; {
		n := strings.Index(text[i:], "eyJ")
		if n < 0 {
			break
		}
		start := i + n
		for i = start; i < len(text) && text[i] < 0x80 && text[i] != '[' && text[i] != ']' && isNameByte(text[i]); i++ {
		}
		if header, rest, _ := strings.Cut(text[start:i], "."); len(header) >= 9 && strings.IndexByte(rest, '.') >= 6 {
			found(span{start, start + len(strings.TrimRight(text[start:i], "."))})
		}
	}
	for i := 0; ; {
		n := strings.Index(text[i:], "://")
		if n < 0 {
			return
		}
		i += n + len("://")
		authority := text[i:]
		if end := strings.IndexAny(authority, "/ \t\r\n\"'<>"); end >= 0 {
			authority = authority[:end]
		}
		colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
		// In http://localhost:3000?mail=a@b the colon is the port's.
		if colon >= 0 && at > colon+1 && !strings.ContainsAny(authority[:colon], "?#[") && !isPort(authority[colon+1:at]) {
			found(span{i + colon + 1, i + at})
		}
	}
}

func isPort(text string) bool {
	rest := strings.TrimLeft(text, "0123456789")
	return rest != text && rest != "" && strings.IndexByte("?#,", rest[0]) >= 0
}
