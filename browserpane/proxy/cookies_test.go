package proxy

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"porthole/browserpane/engine"
)

func TestWhereNoneNeedsSecureTheProxyAddsWithheldCookies(t *testing.T) {
	t.Parallel()
	jar := &Jar{NoneNeedsSecure: true, Cookies: func(context.Context) ([]engine.Cookie, error) {
		return []engine.Cookie{
			{Name: "state", Value: "1", Domain: "localhost", Path: "/auth"}, {Name: "lax", Value: "2", Domain: "localhost", Path: "/"},
		}, nil
	}}
	header := http.Header{"Set-Cookie": {"state=1; Path=/auth; SameSite=None; Secure", "lax=2; SameSite=Lax; Secure"}}
	jar.mend("localhost", header)
	if got := header.Get("Set-Cookie"); got != "state=1; Path=/auth; SameSite=Lax" {
		t.Errorf("stored %q", got)
	}
	for _, c := range []struct{ address, mode, want string }{
		{"http://localhost/auth/back", "navigate", "state=1"}, {"http://localhost/author", "navigate", ""},
		{"http://app.localhost/auth", "navigate", ""}, {"http://localhost/auth", "cors", ""},
	} {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, c.address, nil)
		r.Header = http.Header{"Sec-Fetch-Site": {"cross-site"}, "Sec-Fetch-Mode": {c.mode}}
		if jar.addWithheld(r); r.Header.Get("Cookie") != c.want {
			t.Errorf("%+v: got %q", c, r.Header.Get("Cookie"))
		}
	}
}
