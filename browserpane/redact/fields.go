package redact

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// secretName matches the whole name of a field that holds a credential, in any of the usual spellings.
const secretName = `(?:[\w.%\[\]-]*?(?:pass(?:word|wd|phrase|code)(?:[_-]?confirm(?:ation)?|\d)?|pwd|secret(?:[_-]?key)?|token|` +
	`(?:api|access|private)[_-]?key|authorization|session[_-]?(?:id|key)|sessid|jwt|csrf|xsrf|credentials?|signature|cookie)` +
	`(?:\]|%5D)?|pass|auth|otp|totp|sid|sig)`

var (
	isSecretName = regexp.MustCompile(`(?i)^` + secretName + `$`)
	// Most text has none of these, and the patterns below are slow on a large body.
	hints = []string{"pass", "pwd", "secret", "token", "key", "auth", "sess", "jwt", "srf", "credential", "sig", "cookie", "otp", "sid", "bearer", "eyj", "@", "code="}

	// In each pattern the first group stays, and the second is the secret.
	secretFields = []*regexp.Regexp{
		regexp.MustCompile(`(?i)((?:^|[^\w-])` + secretName + `["']?\s*(?::|=>|=)\s*")((?:[^"\\]|\\.)+)`),
		regexp.MustCompile(`(?i)((?:^|[^\w-])` + secretName + `["']?\s*(?::|=>|=)\s*')((?:[^'\\]|\\.)+)`),
		regexp.MustCompile(`(?i)(\\"` + secretName + `\\"\s*:\s*\\")([^"\\]+)`),
		regexp.MustCompile(`(?i)("` + secretName + `"\s*:\s*)(\d{4,})`),
		regexp.MustCompile(`(?i)((?:^|[?&#;\s])` + secretName + `=)([^&#\s"';]+)`),
		regexp.MustCompile(`(?i)(name="` + secretName + `"\r?\n(?:[^\r\n]+\r?\n)*\r?\n)([^\r\n]+)`),
		regexp.MustCompile(`(?i)(name=["']?` + secretName + `(?:["']|\b)[^<>]*?\s(?:value|content)=["']?)([^"'\s>]+)`),
		regexp.MustCompile(`(?i)(\s(?:value|content)=["']?)([^"'\s>]+)["']?\s[^<>]*?name=["']?` + secretName + `["'\s>]`),
		regexp.MustCompile(`(?im)(\b(?:authorization|cookie): )([^"'\r\n][^\r\n]*)`),
		regexp.MustCompile(`(?i)(\bbearer\s+)([\w.~+/=-]{8,})`),
		regexp.MustCompile(`(\b)(eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*)`),
		regexp.MustCompile(`(://[^/\s:@"']*:)([^/\s@"']+)@`),
		// An OAuth code is long; a coupon's is not.
		regexp.MustCompile(`([?&#]code=)([\w.~%-]{20,})`),
	}
)

func mayHoldFields(text string) bool {
	lower := strings.ToLower(text)
	for _, hint := range hints {
		if strings.Contains(lower, hint) {
			return true
		}
	}
	return false
}

func hideFields(text string) string {
	if !mayHoldFields(text) {
		return text
	}
	for _, field := range secretFields {
		var out strings.Builder
		last := 0
		for _, match := range field.FindAllStringSubmatchIndex(text, -1) {
			out.WriteString(text[last:match[4]] + Hidden)
			last = match[5]
		}
		if last > 0 {
			text = out.String() + text[last:]
		}
	}
	return text
}

// Learn takes note of the values in the secret fields of a body or an address, to hide them wherever they turn up.
func (r *Redactor) Learn(text string) {
	if !mayHoldFields(text) {
		return
	}
	for _, field := range secretFields {
		for _, match := range field.FindAllStringSubmatch(text, 50) {
			// A message such as {"password": "is too short"} is no credential.
			if !strings.Contains(match[2], " ") {
				r.addEscapedToken(match[2])
			}
		}
	}
}

func (r *Redactor) addEscapedToken(value string) {
	r.AddToken(value)
	if plain, err := url.QueryUnescape(value); err == nil {
		r.AddToken(plain)
	}
}

// LearnHeaders takes note of cookie values and credentials.
func (r *Redactor) LearnHeaders(header http.Header) {
	for name, values := range header {
		for _, value := range values {
			switch {
			case name == "Cookie" || name == "Set-Cookie":
				for pair := range strings.SplitSeq(value, ";") {
					_, cookie, _ := strings.Cut(pair, "=")
					r.addEscapedToken(strings.Trim(cookie, `" `))
					if name == "Set-Cookie" {
						break
					}
				}
			case isSecretHeader(name):
				r.AddToken(value[strings.LastIndexByte(value, ' ')+1:])
			}
		}
	}
}

func isSecretHeader(name string) bool {
	// Every request or answer has these.
	switch name {
	case "Accept", "Accept-Encoding", "Accept-Language", "Cache-Control", "Connection", "Content-Length", "Content-Type", "Date",
		"Pragma", "Referer", "Sec-Fetch-Dest", "Sec-Fetch-Mode", "Sec-Fetch-Site", "User-Agent":
		return false
	}
	return mayHoldFields(name) && isSecretName.MatchString(name) && !strings.HasPrefix(name, "Access-Control-")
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
			case isSecretHeader(name):
				values[i] = Hidden
			default:
				values[i] = r.Data(value)
			}
		}
	}
	return clean
}
