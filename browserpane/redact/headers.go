package redact

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// AddCookie hides a cookie's value everywhere, if it looks like a secret. A time zone or an order number does not.
func (r *Redactor) AddCookie(name, value string, httpOnly bool) {
	value = strings.Trim(value, `" `)
	if plain, err := url.PathUnescape(value); err == nil {
		value = plain
	}
	if r.knows(value) {
		return
	}
	if sessionName.MatchString(name) && isToken(value) || isRandom(value) || httpOnly && uuid.MatchString(value) {
		r.addToken(value)
	}
	r.Learn(value)
	// A flash message may carry a new API key to the page that shows it.
	for pair := range strings.SplitSeq(value, "&") {
		if name, inner, _ := strings.Cut(pair, "="); isRandom(inner) && !isPlainName(name) && !isEveryday(value) {
			r.addToken(inner)
		}
	}
}

var sessionName = regexp.MustCompile(`(?i)sess|token|auth|secret|[cx]srf|jwt|remember|pass(w|$)|key$|(^|[^a-z])sid`)

// AddCookies takes the cookies of a Cookie header, or of document.cookie.
func (r *Redactor) AddCookies(line string) {
	for pair := range strings.SplitSeq(line, ";") {
		name, value, _ := strings.Cut(pair, "=")
		r.AddCookie(name, value, false)
	}
}

// LearnHeaders takes note of the secrets among cookies and credentials.
func (r *Redactor) LearnHeaders(header http.Header) {
	for name, values := range header {
		for _, value := range values {
			switch name {
			case "Cookie":
				r.AddCookies(value)
			case "Set-Cookie":
				pair, attributes, _ := strings.Cut(value, ";")
				name, value, _ := strings.Cut(pair, "=")
				r.AddCookie(name, value, strings.Contains(strings.ToLower(attributes), "httponly"))
			case "Location":
				r.Learn(value)
			case "Sec-Websocket-Protocol":
				// A page cannot give a socket an Authorization header, so tokens travel as protocols.
				previous := ""
				for protocol := range strings.SplitSeq(value, ",") {
					if protocol = strings.TrimSpace(protocol); isRandom(protocol) || kindOf(previous) != otherName && isToken(protocol) {
						r.addToken(protocol)
					}
					previous = protocol
				}
			default:
				if token := value[strings.LastIndexByte(value, ' ')+1:]; isSecretHeader(name, token) && !r.knows(token) && isToken(token) {
					r.addToken(token)
				}
			}
		}
	}
}

func isSecretHeader(name, value string) bool {
	if strings.HasPrefix(name, "Access-Control-") || strings.HasPrefix(name, "Sec-") {
		return false
	}
	kind := kindOf(name)
	return kind >= tokenName || (kind == maybeName || strings.Contains(name, "Auth") || strings.Contains(name, "Token")) && isRandom(value)
}

var cookieValue = regexp.MustCompile(`(^|;)([^=;]*=)[^;]*`)

// Headers returns a copy without cookie values and credentials.
func (r *Redactor) Headers(header http.Header) http.Header {
	clean := header.Clone()
	for name, values := range clean {
		for i, value := range values {
			switch {
			case name == "Cookie":
				values[i] = cookieValue.ReplaceAllString(value, "$1$2"+Hidden)
			case name == "Set-Cookie":
				pair, attributes, hasAttributes := strings.Cut(value, ";")
				values[i] = cookieValue.ReplaceAllString(pair, "$2"+Hidden)
				if hasAttributes {
					values[i] += ";" + attributes
				}
			case isSecretHeader(name, value), strings.HasPrefix(name, "X-") && !isPlainName(name) && r.wasEntered(value):
				values[i] = Hidden
			default:
				values[i] = r.Data(value)
			}
		}
	}
	return clean
}
