package webkit

// #include "webkit.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"porthole/browserpane/engine"
)

type session struct {
	options engine.SessionOptions
	// The rest belongs to GTK's thread.
	context *C.WebKitWebContext
	// host is set for the session of the window's own view.
	host bool
}

// NewSession implements [engine.Engine].
func (e *Engine) NewSession(options engine.SessionOptions) (engine.Session, error) {
	var data, cache, cookies string
	if options.Dir != "" {
		if err := os.MkdirAll(options.Dir, 0o700); err != nil {
			return nil, err
		}
		data, cache = filepath.Join(options.Dir, "data"), filepath.Join(options.Dir, "cache")
		cookies = filepath.Join(options.Dir, "cookies.sqlite")
	}
	sandbox := e.SandboxProblem() == ""
	s := &session{options: options}
	post(func() {
		var c cStrings
		defer c.free()
		s.context = C.ph_session_new(c.of(data), c.of(cache), c.of(cookies), c.of(options.Proxy), c.of(pageLanguage()), cBool(sandbox))
	})
	return s, nil
}

// Host returns an engine whose one view is the window's own web view, so that the window can be driven like a page.
func (e *Engine) Host() engine.Engine { return hostEngine{} }

type hostEngine struct{}

func (hostEngine) NewSession(options engine.SessionOptions) (engine.Session, error) {
	return &session{options: options, host: true}, nil
}

var errNoSession = errors.New("the browser profile was closed")

func sessionCall[T any](ctx context.Context, s *session, convert func(unsafe.Pointer) T, start func(C.uintptr_t)) (T, error) {
	return await(ctx, convert, func(call C.uintptr_t) error {
		if s.context == nil {
			return errNoSession
		}
		start(call)
		return nil
	})
}

var sameSitePolicies = map[string]C.SoupSameSitePolicy{
	"None": C.SOUP_SAME_SITE_POLICY_NONE, "Lax": C.SOUP_SAME_SITE_POLICY_LAX, "Strict": C.SOUP_SAME_SITE_POLICY_STRICT,
}

func (s *session) Cookies(ctx context.Context) ([]engine.Cookie, error) {
	return sessionCall(ctx, s, goCookies, func(call C.uintptr_t) { C.ph_get_cookies(s.context, call) })
}

func goCookies(list unsafe.Pointer) []engine.Cookie {
	var cookies []engine.Cookie
	for item := (*C.GList)(list); item != nil; item = item.next {
		c := (*C.SoupCookie)(item.data)
		cookie := engine.Cookie{
			Name: C.GoString(C.soup_cookie_get_name(c)), Value: C.GoString(C.soup_cookie_get_value(c)),
			Domain: C.GoString(C.soup_cookie_get_domain(c)), Path: C.GoString(C.soup_cookie_get_path(c)),
			Secure: C.soup_cookie_get_secure(c) != 0, HTTPOnly: C.soup_cookie_get_http_only(c) != 0,
		}
		if expires := C.soup_cookie_get_expires(c); expires != nil {
			cookie.Expires = time.Unix(int64(C.g_date_time_to_unix(expires)), 0).UTC()
		}
		for name, policy := range sameSitePolicies {
			if C.soup_cookie_get_same_site_policy(c) == policy {
				cookie.SameSite = name
			}
		}
		cookies = append(cookies, cookie)
	}
	return cookies
}

func soupCookie(cookie engine.Cookie) *C.SoupCookie {
	var s cStrings
	defer s.free()
	c := C.soup_cookie_new(s.of(cookie.Name), s.of(cookie.Value), s.of(cookie.Domain), s.of(cmp.Or(cookie.Path, "/")), -1)
	C.soup_cookie_set_secure(c, cBool(cookie.Secure))
	C.soup_cookie_set_http_only(c, cBool(cookie.HTTPOnly))
	C.soup_cookie_set_same_site_policy(c, sameSitePolicies[cmp.Or(cookie.SameSite, "Lax")])
	if expires := C.g_date_time_new_from_unix_utc(C.gint64(cookie.Expires.Unix())); expires != nil {
		if !cookie.Expires.IsZero() {
			C.soup_cookie_set_expires(c, expires)
		}
		C.g_date_time_unref(expires)
	}
	return c
}

func (s *session) changeCookie(ctx context.Context, cookie engine.Cookie, add bool) error {
	_, err := sessionCall(ctx, s, nothing, func(call C.uintptr_t) {
		C.ph_change_cookie(s.context, soupCookie(cookie), cBool(add), call)
	})
	return err
}

func (s *session) SetCookie(ctx context.Context, cookie engine.Cookie) error {
	return s.changeCookie(ctx, cookie, true)
}

func (s *session) DeleteCookie(ctx context.Context, cookie engine.Cookie) error {
	return s.changeCookie(ctx, cookie, false)
}

func (s *session) clear(ctx context.Context, types C.WebKitWebsiteDataTypes) error {
	_, err := sessionCall(ctx, s, nothing, func(call C.uintptr_t) { C.ph_clear(s.context, types, call) })
	return err
}

func (s *session) Clear(ctx context.Context) error { return s.clear(ctx, C.WEBKIT_WEBSITE_DATA_ALL) }

func (s *session) ClearCache(ctx context.Context) error {
	return s.clear(ctx, C.WEBKIT_WEBSITE_DATA_MEMORY_CACHE|C.WEBKIT_WEBSITE_DATA_DISK_CACHE)
}

func (s *session) DropServiceWorkers(ctx context.Context) error {
	return s.clear(ctx, C.WEBKIT_WEBSITE_DATA_SERVICE_WORKER_REGISTRATIONS|C.WEBKIT_WEBSITE_DATA_DOM_CACHE|
		C.WEBKIT_WEBSITE_DATA_MEMORY_CACHE|C.WEBKIT_WEBSITE_DATA_DISK_CACHE)
}

func (s *session) TrustCertificate(host string, pem []byte) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	// Reading the cookies is a round trip to the network process, which by then has the certificate.
	_, _ = sessionCall(ctx, s, nothing, func(call C.uintptr_t) {
		var c cStrings
		defer c.free()
		C.ph_trust(s.context, c.of(host), c.of(string(pem)))
		C.ph_get_cookies(s.context, call)
	})
}

func (s *session) Close() {
	post(func() {
		if s.context != nil {
			C.g_object_unref(C.gpointer(s.context))
			s.context = nil
		}
	})
}
