package cookiefile

import (
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"porthole/browserpane/engine"
)

var jar = []engine.Cookie{
	{Name: "sid", Value: "a=b", Domain: ".shop.test", Path: "/", HTTPOnly: true, Secure: true, SameSite: "Lax", Expires: time.Unix(2000000000, 0).UTC()},
	{Name: "seen", Domain: "localhost", Path: "/cart", SameSite: "Lax"},
}

func TestEveryFormatGivesTheSameCookies(t *testing.T) {
	own, err := Format(jar)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"own": string(own),
		"extension": `[{"name":"sid","value":"a=b","domain":".shop.test","httpOnly":true,"secure":true,"sameSite":null,"expirationDate":2000000000.4},
			{"name":"seen","value":"","domain":" LocalHost ","path":"/cart","sameSite":"unspecified","session":true}]`,
		"cookies.txt": "# Netscape HTTP Cookie File\n\n#HttpOnly_shop.test\tTRUE\t/\tTRUE\t2000000000\tsid\ta=b\nlocalhost\tFALSE\t/cart\tFALSE\t0\tseen\t\n",
	} {
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for _, saved := range []string{text, "\uFEFF" + text, utf16, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text)} {
			if got, err := Parse([]byte(saved)); err != nil || !slices.Equal(got.Cookies, jar) {
				t.Errorf("%s: got %+v, %v from %q", name, got, err, saved)
			}
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "no cookies",
		`{"version": 1}`:               "no cookies",
		"[\n{\"name\": 7}]":            "line 2: name has the wrong type",
		"[\n\n{":                       "line 3",
		`[{"name":"a","value":"b"}]`:   "cookie 1 has no domain",
		"# comment\nsid=hunter2":       "line 2 is neither",
		"a\tTRUE\t/\tTRUE\tsoon\tn\tv": "expiry",
		"\x89PNG":                      "not UTF-8",
		`[{"name":"a","domain":"d","value":"hunter2\r\nX: y"}]`: "control character",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAStorageStateKeepsItsLocalStorage(t *testing.T) {
	got, err := Parse([]byte(`{"cookies": [], "origins": [{"origin": "http://LocalHost:3000", "localStorage": [{"name": "jwt", "value": "a.b"}]}]}`))
	if err != nil || got.Storage["http://localhost:3000"]["jwt"] != "a.b" {
		t.Errorf("got %+v, %v", got, err)
	}
}
