package redact

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func want(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnOrdinaryPasswordIsHiddenOnlyWhereItServesAsOne(t *testing.T) {
	for _, password := range []string{"admin", "Welcome", "1234", "123456", "пароль", "x"} {
		var r Redactor
		r.AddPassword(password)
		r.AddPasswordField("geheim")
		with := strings.NewReplacer("$", password, "*", Hidden).Replace
		want(t, r.Text(with("Hello, $")), with("Hello, $"))
		want(t, r.Address(with("/$/?tab=$&auth=login&geheim=$")), with("/$/?tab=$&auth=login&geheim=*"))
		want(t, r.Data(with(`{"owner":"$","p":"$"} password: $`)), with(`{"owner":"$","p":"$"} password: *`))
		want(t, r.Data(with("user $ password $")), with("user $ password *"))
		want(t, fmt.Sprint(r.Headers(http.Header{"X-Login": {password}, "X-P": {password}})), with("map[X-Login:[$] X-P:[*]]"))
		want(t, r.Sent(with(`{"username":"$","p":"$"}`)), with(`{"username":"$","p":"*"}`))
	}
}

func TestOnlyACookieThatLooksLikeASecretIsHiddenEverywhere(t *testing.T) {
	for cookie, secret := range map[string]bool{
		"email=ann.lee1984@shop.test": false, "tz=America/Argentina/Buenos_Aires": false, "seen=2026-12-29T10:30:00.000Z": false,
		"last_order=ORD-20481": false, "session_start=1767000000000": false, "auth.callback=http://localhost:3000/a1b2c3d4e5f6a7b8": false,
		"redirect_to=/ann/shop/commit/9f8e7d6c5b4a39281706": false, "user=john_smith_1984": false, "plan=enterprise-annual-2026": false,
		"view=recentlyViewedProductsList": false, "org=3f2b8c1e-9a4d-4e7b-8c21-5d6e7f8a9b0c": false, "auth=authenticated": false,
		"sid=abc12345": true, "session=3f2b8c1e-9a4d-4e7b-8c21-5d6e7f8a9b0c": true, "i_like_tea=9f8e7d6c5b4a3928": true,
		"app=3f2b8c1e-9a4d-4e7b-8c21-5d6e7f8a9b0c; HttpOnly": true, "x=/kQ9zR2mXw7LpT4vB8nYc1Hs": true,
	} {
		var r Redactor
		r.LearnHeaders(http.Header{"Set-Cookie": {cookie}})
		_, value, _ := strings.Cut(strings.TrimSuffix(cookie, "; HttpOnly"), "=")
		if r.IsSecret(value) != secret || r.IsSecret(url.QueryEscape(value)) != secret {
			t.Errorf("%s reads %s", cookie, r.Text(value))
		}
	}
}

func TestTokensAreLearnedFromBodiesAndHeaders(t *testing.T) {
	const token = "Zq7x9f8e7d6c5b4a3w2v1u0t"
	for _, body := range []string{`{"key":"$"}`, `{"token":{"value":"$"}}`, `<a><secret>$</secret></a>`, `<meta name=csrf-token content=$>`, `/a#id_token=$`} {
		var r Redactor
		r.Learn(strings.ReplaceAll(body, "$", token))
		want(t, r.Text(body+token+" "+token[:7]+"… "+token[:20]), body+"[hidden] [hidden]… [hidden]")
	}
	for name, value := range map[string]string{"X-Auth-Key": token, "Sec-Websocket-Protocol": "chat, " + token, "Authorization": "Token " + token, "Cookie": "flash=info%3D" + token + "%26a%3Db"} {
		var r Redactor
		r.LearnHeaders(http.Header{name: {value}})
		want(t, r.Text(name+token), name+Hidden)
	}
	var r Redactor
	r.Learn(`{"auth":{"user":{"id":"` + token + `"}},"rows":[{"key":"a` + token + `"},{"key":"b` + token + `"},{"key":"c` + token + `"}]}`)
	want(t, r.Text("a"+token), "a"+token)
}

func TestOldTokensAreForgottenButPasswordsStay(t *testing.T) {
	var r Redactor
	r.AddPassword("hunter22")
	for i := range maxKept + 1 {
		r.AddCookie("sid", fmt.Sprintf("t%04dx9f8e", i), false)
	}
	want(t, r.Text("hunter22 t0000x9f8e t0001x9f8e"), "[hidden] t0000x9f8e [hidden]")
}

func TestAPasswordInALegacyEncoding(t *testing.T) {
	var r Redactor
	r.AddPassword("Grüße 2026")
	want(t, r.Data("k=Gr%FC%DFe+2026&a=b"), "k=[hidden]&a=b")
}

func TestAPatternSeesAPasswordOnlyIfItSpellsItOut(t *testing.T) {
	var r Redactor
	r.AddPassword("hunter22")
	r.AddPassword("admin")
	const address = "/admin/hunter22?password=admin&token=Zq7x9f8e"
	guarded, restore := r.ForMatching(address, "hunt")
	want(t, guarded, "/admin/hidden0password?password=hidden2password&token=Zq7x9f8e")
	want(t, restore(guarded), address)
	guarded, _ = r.ForMatching(address, address)
	want(t, guarded, address)
}

var fragments = []string{
	"token", "password", "name", "value", "key", "bearer", "cookie", "eyJ", "://", "<![CDATA[", "]]>", "\r\n", "&quot;", "%22", `\u00`, "hunter22", "é",
	"=", ":", `"`, "'", "{", "}", "[", "]", "<", ">", "/", `\`, "%", "&", ";", " ", "@", ".", "a", "1",
}

func TestAnyTextLosesItsPassword(t *testing.T) {
	var r Redactor
	r.AddPassword("hunter22")
	rapid.Check(t, func(t *rapid.T) {
		for _, parts := range rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(fragments), 1, 12), 50, 50).Draw(t, "texts") {
			text := strings.Join(parts, "")
			if r.Learn(text); strings.Contains(r.Sent(text), "hunter22") {
				t.Fatalf("%q became %q", text, r.Sent(text))
			}
		}
	})
}

// The rate should be the same at both sizes.
func BenchmarkData(b *testing.B) {
	var r Redactor
	r.AddPassword("hunter22")
	for i := range maxKept {
		r.AddCookie("sid", fmt.Sprintf("t%04dx9f8e7d6c5b4a", i), false)
	}
	for _, unit := range []string{
		`{"id":1,"name":"Ann Lee","mail":"ann@shop.test","created":"2026-01-02"},`, "a", "key=", `token:{`, "<token ", "<token>", `token="\`,
		"%25", "eyJ", "://a:", "cookie: ", "a:", "name=\"pwd\"\r\n", " ", "token='x\" ",
	} {
		for _, size := range []int{10 << 10, 1 << 20} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%.8q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					r.Data(text)
				}
			})
		}
	}
}

func TestAStrippedAddressStillOpens(t *testing.T) {
	var r Redactor
	r.AddPassword("hunter22")
	for address, stripped := range map[string]string{
		"http://localhost/in?user=ann&password=x&p=hunter22&auth=login#top": "http://localhost/in?user=ann&auth=login#top",
		"http://ann:x@localhost/a#access_token=Zq7x9f8e":                    "http://localhost/a",
		"http://localhost:3000/a/hunter22?b":                                "http://localhost:3000/",
	} {
		want(t, r.Strip(address), stripped)
	}
}
