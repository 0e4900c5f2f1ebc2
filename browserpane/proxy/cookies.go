package proxy

import (
	"net/http"
	"regexp"
	"strings"

	"porthole/browserpane/engine"
	"porthole/internal/local"
)

// Chrome and Firefox treat http://localhost as secure. WebKit does not, and silently drops its Secure cookies, so they
// are stored as plain ones. A name that demands Secure gets a prefix in the jar, which servers and scripts never see.
// inpage/src/page/environment.ts does the same for document.cookie.
const jarPrefix = "porthole"

var (
	demandsSecure = regexp.MustCompile(`(?i)^\s*(__(?:Host|Secure)-)`)
	prefixedName  = regexp.MustCompile(`(?i)(^|;\s*)` + jarPrefix + `(__(?:Host|Secure)-)`)
)

func mendSecureCookies(header http.Header) {
	for i, line := range header["Set-Cookie"] {
		parts := strings.Split(line, ";")
		kept := []string{demandsSecure.ReplaceAllString(parts[0], jarPrefix+"$1")}
		for _, attribute := range parts[1:] {
			switch strings.ToLower(strings.ReplaceAll(attribute, " ", "")) {
			case "secure", "partitioned":
			case "samesite=none":
				kept = append(kept, " SameSite=Lax")
			default:
				kept = append(kept, attribute)
			}
		}
		header["Set-Cookie"][i] = strings.Join(kept, ";")
	}
}

func restoreCookieNames(header http.Header) {
	for i, line := range header["Cookie"] {
		header["Cookie"][i] = prefixedName.ReplaceAllString(line, "$1$2")
	}
}

// FromJar gives a stored cookie the name that its server knows.
func FromJar(cookie engine.Cookie) engine.Cookie {
	if name := prefixedName.ReplaceAllString(cookie.Name, "$2"); name != cookie.Name {
		cookie.Name, cookie.Secure = name, true
	}
	return cookie
}

// ToJar prepares a cookie for storing, so that it is also sent over http to a loopback name.
func ToJar(cookie engine.Cookie) engine.Cookie {
	if local.IsLoopback(strings.Trim(cookie.Domain, ".[]")) {
		cookie.Name, cookie.Secure = demandsSecure.ReplaceAllString(cookie.Name, jarPrefix+"$1"), false
		if cookie.SameSite == "None" {
			cookie.SameSite = "Lax"
		}
	}
	return cookie
}
