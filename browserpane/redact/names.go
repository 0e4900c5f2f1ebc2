package redact

import (
	"slices"
	"strings"
	"unicode"
)

// A nameKind says what a field's name tells about its value.
type nameKind int

const (
	otherName    nameKind = iota
	maybeName             // such as "key": a secret if its value looks random
	tokenName             // such as "access_token"
	passwordName          // such as "user[password]"
)

// Names are compared in lower case, without punctuation or a final number.
var nameKinds = []struct {
	kind nameKind
	// endings may end a longer name. lastWords must be its last word, as "pass" is not in "compass".
	endings, lastWords []string
}{
	{
		passwordName,
		strings.Fields(`password passwd passphrase passcode pwd passwordconfirm passwordconfirmation passwordagain passwordrepeat
			passwort kennwort motdepasse contraseña contrasena wachtwoord passord lösenord salasana пароль 密码 パスワード 비밀번호`),
		strings.Fields(`pass pw senha haslo hasło mdp`),
	},
	{
		tokenName,
		strings.Fields(`token secret secretkey apikey accesskey privatekey authkey authorization sessionid sessionkey sessid jwt csrf xsrf
			credential credentials signature cookie`),
		strings.Fields(`auth otp totp sid sig sess cvv cvc`),
	},
	{
		maybeName,
		strings.Fields(`session tokens secrets passwords cookies nonce verifier`),
		strings.Fields(`key keys code pin ticket access refresh bearer remember`),
	},
}

func kindOf(name string) nameKind {
	name = strings.TrimRight(name[max(0, len(name)-64):], "0123456789[]_-")
	lower := strings.ToLower(name)
	joined := lower
	if strings.ContainsAny(lower, "_-.[]") {
		joined = punctuation.Replace(lower)
	}
	start := len(name)
	for start > 0 && (isLetter(name[start-1]) || name[start-1] >= 0x80) {
		if start--; start > 0 && name[start] <= 'Z' && name[start-1] >= 'a' {
			break
		}
	}
	last := strings.ToLower(name[start:])
	for _, k := range nameKinds {
		if slices.Contains(k.lastWords, last) || hasEnding(joined, k.endings) {
			return k.kind
		}
	}
	return otherName
}

var punctuation = strings.NewReplacer("_", "", "-", "", ".", "", "[", "", "]", "")

func hasEnding(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

var plainEndings = strings.Fields(`user name login mail account id identifier role roles group type kind title label slug owner author
	q query search term filter text tag next path scope action status`)

// isPlainName reports whether a field is surely not for a password, though it may hold the same word.
func isPlainName(name string) bool {
	return hasEnding(strings.TrimRight(strings.ToLower(name), "[]"), plainEndings)
}

// LooksLikePassword guesses from a field's label or selector whether a value for it is a password. It is for when the
// field itself cannot be asked.
func LooksLikePassword(description, value string) bool {
	if value == "" || value == "true" || value == "false" {
		return false
	}
	words := strings.FieldsFunc(description, func(c rune) bool { return !unicode.In(c, unicode.Letter, unicode.Mark) })
	joined := strings.ToLower(strings.Join(words, ""))
	return slices.ContainsFunc(nameKinds[0].endings, func(word string) bool { return len(word) > 3 && strings.Contains(joined, word) }) ||
		slices.ContainsFunc(words, func(word string) bool { return kindOf(word) == passwordName || strings.EqualFold(word, "pin") })
}

// LooksLikeToken is like LooksLikePassword, for a field such as "API key".
func LooksLikeToken(description, value string) bool {
	words := strings.FieldsFunc(strings.ToLower(description), func(c rune) bool { return !unicode.IsLetter(c) })
	return isToken(value) && slices.ContainsFunc(words, func(word string) bool {
		return kindOf(word) != otherName && isRandom(value) || kindOf(word) == tokenName && !slices.Contains(words, "name")
	})
}
