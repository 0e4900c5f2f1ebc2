package redact

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These rules tell a value that looks like a secret from an ordinary one, which a page may use for other things too.

var (
	plainWord = regexp.MustCompile(`^(\pL[\p{Ll}\p{Lo}\pM]{0,11}|\p{Lu}{1,12}|\d{1,8})$`)
	uuid      = regexp.MustCompile(`(?i)^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$`)
	// Formats that apps keep in cookies and show on pages.
	everyday = regexp.MustCompile(`^(` + strings.Join([]string{
		`[\w.+-]+@[\w.-]+`, // an e-mail address
		`https?://.*|/([\w.~%-]+(/[\w.~%-]*)*)?([?#].*)?`, // an address or a path
		`[\w./-]+\.(png|jpe?g|gif|webp|svg|pdf|csv|txt)`,  // a file
		`[A-Z][a-z]+(/[A-Z][A-Za-z_-]+)+`,                 // a time zone
		`\d{4}-\d\d-\d\d([T ][\d:.]+(Z|[+-][\d:]+)?)?`,    // a date
		`#?([A-Z]{1,5}[_-]?)?[\d.,:/-]{1,15}`,             // a number, or one such as ORD-20481
	}, "|") + `)$`)
)

// isOrdinaryPassword reports whether a password is short, one word or a small number, such as "admin" or "1234".
func isOrdinaryPassword(value string) bool {
	return utf8.RuneCountInString(value) < 6 || len(value) <= 48 && plainWord.MatchString(value)
}

// isToken reports whether the value of a field such as "token" could be one. It could also be a label or a message.
func isToken(value string) bool {
	value = head(value)
	if len(value) < 8 || strings.ContainsFunc(value, func(c rune) bool { return c <= ' ' || c > unicode.MaxASCII }) {
		return false
	}
	return (len(value) >= 16 || strings.ContainsAny(value, "0123456789") || switches(value) >= 3) && !isEveryday(value)
}

// isRandom reports whether a value looks generated, whatever its name. A UUID is more often a record's id.
func isRandom(value string) bool {
	value = head(value)
	if len(value) < 16 || strings.ContainsAny(value, `{}"<>,`) {
		return false
	}
	n := switches(value)
	mixed := n*4 >= len(value) || strings.ContainsAny(value, "0123456789") && n >= 3 && n*8 >= len(value)
	return mixed && isToken(value) && !uuid.MatchString(value)
}

// Base64 can begin with a slash, like a path.
func isEveryday(value string) bool {
	return everyday.MatchString(value) && (value[0] != '/' || len(value) < 20 || strings.ToLower(value) == value ||
		strings.Count(value, "/")*12 > len(value) || strings.ContainsAny(value, "?#.-_") || switches(value)*4 < len(value))
}

// head is as much of a value as is needed to judge it.
func head(value string) string { return value[:min(len(value), 128)] }

// switches counts the places where a letter meets a digit, or a capital follows a small letter.
func switches(value string) (n int) {
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if isDigit(a) && isLetter(b) || isLetter(a) && isDigit(b) || a >= 'a' && a <= 'z' && b >= 'A' && b <= 'Z' {
			n++
		}
	}
	return n
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
