package redact

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// encodings lists the ways in which a page, a browser or a server may write a value.
func encodings(value string) []string {
	forms := addressEncodings(value)
	for _, quoted := range jsonEncodings(value) {
		forms = append(forms, addressEncodings(quoted)...)
		forms = append(forms, jsonEncodings(quoted)...)
	}
	escaped := html.EscapeString(value)
	for _, quote := range []string{"&#34;", "&quot;", `"`} {
		for _, apostrophe := range []string{"&#39;", "&#039;", "&#x27;", "'"} {
			forms = append(forms, strings.NewReplacer("&#34;", quote, "&#39;", apostrophe).Replace(escaped))
		}
	}
	hexed := hex.EncodeToString([]byte(value))
	forms = append(forms, hexed, strings.ToUpper(hexed), url.QueryEscape(url.QueryEscape(value)))
	for _, encoded := range base64Encodings(value) {
		forms = append(forms, encoded, url.QueryEscape(encoded), strings.NewReplacer("+", "-", "/", "_").Replace(encoded))
	}
	return forms
}

var percentEscape = regexp.MustCompile(`%[0-9A-F]{2}`)

// Each standard leaves other punctuation as it is: forms, encodeURIComponent, encodeURI, queries and paths.
var unescapedSets = []string{"*-._", "-._~", "$&+-.:=@_~", "!'()*-._~", "!#$&'()*+,-./:;=?@_~", "!$%&()*+,-./:;=?@[\\]^_`{|}~", "!$%&'()*+,-./:;=@[]_|~"}

func addressEncodings(value string) []string {
	forms := []string{value}
	for _, kept := range unescapedSets {
		var out strings.Builder
		for _, b := range []byte(value) {
			if isLetter(rune(b)) || b >= '0' && b <= '9' || strings.IndexByte(kept, b) >= 0 {
				out.WriteByte(b)
			} else {
				fmt.Fprintf(&out, "%%%02X", b)
			}
		}
		if form := out.String(); form != value {
			forms = append(forms, form, strings.ReplaceAll(form, "%20", "+"), percentEscape.ReplaceAllStringFunc(form, strings.ToLower))
		}
	}
	return forms
}

func jsonEncodings(value string) []string {
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	marshalled, _ := json.Marshal(value)
	plain := inner(strconv.QuoteToGraphic(value))
	var ascii strings.Builder
	for _, unit := range utf16.Encode([]rune(plain)) {
		if unit < 0x80 {
			ascii.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		}
	}
	return []string{plain, inner(string(marshalled)), ascii.String(), strings.ReplaceAll(ascii.String(), "/", `\/`)}
}

// Inside longer data a value can start at any of three offsets. Each form keeps the characters that it alone decides.
func base64Encodings(value string) []string {
	forms := []string{base64.RawStdEncoding.EncodeToString([]byte(value))}
	for offset := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), value...))
		if form := encoded[(offset*8+5)/6 : (offset+len(value))*8/6]; len(form) >= 6 {
			forms = append(forms, form)
		}
	}
	return forms
}
