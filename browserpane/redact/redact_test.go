package redact

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAPasswordIsHiddenInEveryEncoding(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	rapid.Check(t, func(t *rapid.T) {
		password := "Q7" + rapid.StringMatching(`[a-z "'&<>/\\%+=é茶]{4,12}`).Draw(t, "middle") + "9Z"
		var r Redactor
		r.AddPassword(password)
		quoted, _ := json.Marshal(password)
		twice, _ := json.Marshal(string(quoted))
		for _, form := range []string{
			password, url.QueryEscape(password), url.PathEscape(password), string(quoted), string(twice),
			url.QueryEscape(string(quoted)), html.EscapeString(password),
		} {
			if got := r.Text("a " + form + " b"); strings.Contains(got, "Q7") || !strings.HasPrefix(got, "a ") {
				t.Fatalf("%s became %s", form, got)
			}
		}
		user := rapid.StringMatching(`[a-z]{0,5}`).Draw(t, "user")
		if got := r.Text(base64.StdEncoding.EncodeToString([]byte(user + ":" + password + "!"))); !strings.Contains(got, Hidden) {
			t.Fatalf("base64 became %s", got)
		}
	})
}

func TestSecretFields(t *testing.T) {
	var r Redactor
	for text, want := range map[string]string{
		`{"refresh_token": "a\"b", "tokens": 5}`:         `{"refresh_token": "[hidden]", "tokens": 5}`,
		`{password: "x", author: "Ann"}`:                 `{password: "[hidden]", author: "Ann"}`,
		`"{\"apiKey\":\"x\"}"`:                           `"{\"apiKey\":\"[hidden]\"}"`,
		`/a?code=SUMMER&access_token=x#id_token=y`:       `/a?code=SUMMER&access_token=[hidden]#id_token=[hidden]`,
		`user%5Bpassword%5D=x&_token=y&compass=north`:    `user%5Bpassword%5D=[hidden]&_token=[hidden]&compass=north`,
		"name=\"password\"\r\n\r\nx\r\n--":               "name=\"password\"\r\n\r\n[hidden]\r\n--",
		`<meta name="csrf-token" content="x">`:           `<meta name="csrf-token" content="[hidden]">`,
		`<input value='x' type=hidden name=_token>`:      `<input value='[hidden]' type=hidden name=_token>`,
		`postgres://app:x@localhost/db`:                  `postgres://app:[hidden]@localhost/db`,
		`got eyJhbGciOiJI.eyJzdWIiOiIx.c2ln back`:        `got [hidden] back`,
		`SyntaxError: Unexpected token '<' at 10:3 pass`: `SyntaxError: Unexpected token '<' at 10:3 pass`,
	} {
		if got := r.Data(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAPlainWordIsHiddenOnlyAsAWord(t *testing.T) {
	var r Redactor
	r.AddPassword("admin")
	if got := r.Text("admin, administrator, %3Aadmin"); got != "[hidden], administrator, %3A[hidden]" {
		t.Error(got)
	}
}

func TestTypingKeepsOnlyTheWholePassword(t *testing.T) {
	var r Redactor
	for _, typed := range []string{"pass", "passw", "password1", "password12", "x"} {
		r.Typing(typed)
	}
	if got := r.Data("pass the password12, password1"); got != "pass the [hidden], [hidden]" {
		t.Error(got)
	}
}

func TestHeaders(t *testing.T) {
	var r Redactor
	got := r.Headers(http.Header{
		"Cookie": {"a=1; b=2=3"}, "Set-Cookie": {"a=1; Path=/"}, "Authorization": {"Basic eDp5"}, "X-Xsrf-Token": {"x"}, "Accept": {"*/*"},
	})
	for name, want := range map[string]string{
		"Cookie": "a=[hidden]; b=[hidden]", "Set-Cookie": "a=[hidden]; Path=/", "Authorization": Hidden, "X-Xsrf-Token": Hidden, "Accept": "*/*",
	} {
		if got.Get(name) != want {
			t.Errorf("%s: %s", name, got.Get(name))
		}
	}
}
