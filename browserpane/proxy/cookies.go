package proxy

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"sync"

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

// A Jar mends the cookies of loopback hosts for such an engine.
type Jar struct {
	// NoneNeedsSecure is [engine.Quirks.NoneNeedsSecure]. A cookie with SameSite=None is then stored as Lax, and the
	// proxy adds it to the requests that the engine withholds it from.
	NoneNeedsSecure bool
	// Cookies reads the engine's own jar.
	Cookies func(context.Context) ([]engine.Cookie, error)

	// crossSite holds the cookieKey of each cookie that is stored as Lax in place of None.
	crossSite sync.Map
}

type cookieKey struct{ domain, name string }

func keyOf(domain, name string) cookieKey {
	return cookieKey{local.Normalize(strings.Trim(domain, ".[]")), name}
}

// sameSite returns the policy to store for a cookie. Chrome honours None only beside Secure.
func (j *Jar) sameSite(key cookieKey, none, secure bool) string {
	if none && secure && j.NoneNeedsSecure {
		j.crossSite.Store(key, true)
	} else {
		j.crossSite.Delete(key)
	}
	if secure && !j.NoneNeedsSecure {
		return "None"
	}
	return "Lax"
}

var (
	secureAttribute = regexp.MustCompile(`(?i);\s*secure\s*(=[^;]*)?(;|$)`)
	noneAttribute   = regexp.MustCompile(`(?i);\s*samesite\s*=\s*none\s*(;|$)`)
	domainAttribute = regexp.MustCompile(`(?i);\s*domain\s*=\s*([^;\s]+)`)
)

func (j *Jar) mend(host string, header http.Header) {
	for i, line := range header["Set-Cookie"] {
		parts := strings.Split(demandsSecure.ReplaceAllString(line, jarPrefix+"$1"), ";")
		name, _, _ := strings.Cut(parts[0], "=")
		key := keyOf(host, strings.TrimSpace(name))
		if domain := domainAttribute.FindStringSubmatch(line); domain != nil {
			key = keyOf(domain[1], key.name)
		}
		policy := j.sameSite(key, noneAttribute.MatchString(line), secureAttribute.MatchString(line))
		kept := parts[:1]
		for _, attribute := range parts[1:] {
			switch {
			case secureAttribute.MatchString(";" + attribute), strings.EqualFold(strings.TrimSpace(attribute), "partitioned"):
			case noneAttribute.MatchString(";" + attribute):
				kept = append(kept, " SameSite="+policy)
			default:
				kept = append(kept, attribute)
			}
		}
		header["Set-Cookie"][i] = strings.Join(kept, ";")
	}
}

// addWithheld leaves fetch() alone: nothing in its request says whether it asked for cookies.
func (j *Jar) addWithheld(r *http.Request) {
	if !j.NoneNeedsSecure || r.Header.Get("Sec-Fetch-Site") != "cross-site" || r.Header.Get("Sec-Fetch-Mode") == "cors" {
		return
	}
	stored, _ := j.Cookies(r.Context()) // without them, the request goes as the engine made it
	host := local.Normalize(r.URL.Hostname())
	for _, cookie := range stored {
		key := keyOf(cookie.Domain, cookie.Name)
		_, isCrossSite := j.crossSite.Load(key)
		_, missing := r.Cookie(cookie.Name)
		reaches := host == key.domain || strings.HasPrefix(cookie.Domain, ".") && strings.HasSuffix(host, cookie.Domain)
		if isCrossSite && missing != nil && reaches && strings.HasPrefix(r.URL.Path+"/", strings.TrimSuffix(cookie.Path, "/")+"/") {
			r.Header.Set("Cookie", strings.TrimPrefix(r.Header.Get("Cookie")+"; "+cookie.Name+"="+cookie.Value, "; "))
		}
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

// Plain prepares a cookie for storing, so that it is also sent over http to a loopback name.
func (j *Jar) Plain(cookie engine.Cookie) engine.Cookie {
	if local.IsLoopback(strings.Trim(cookie.Domain, ".[]")) {
		cookie.Name, cookie.Secure = demandsSecure.ReplaceAllString(cookie.Name, jarPrefix+"$1"), false
		// One that comes back from the jar has lost its Secure already.
		if policy := j.sameSite(keyOf(cookie.Domain, cookie.Name), cookie.SameSite == "None", true); cookie.SameSite == "None" {
			cookie.SameSite = policy
		}
	}
	return cookie
}
