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

func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}

func TestAPasswordIsHiddenInEveryEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := "Q7" + rapid.StringMatching(`[a-z2 "'&<>/\\%+=;#é茶😀]{4,12}`).Draw(t, "middle") + "9Z"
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
		`{"refresh_token": "a\"b", "tokens": 5}`:          `{"refresh_token": "[hidden]", "tokens": 5}`,
		`{password: "x", author: "Ann"}`:                  `{password: "[hidden]", author: "Ann"}`,
		`"{\"apiKey\":\"x\"}"`:                            `"{\"apiKey\":\"[hidden]\"}"`,
		`/a?code=SUMMER&access_token=x#id_token=y`:        `/a?code=SUMMER&access_token=[hidden]#id_token=[hidden]`,
		`user%5Bpassword%5D=x&_token=y&compass=north`:     `user%5Bpassword%5D=[hidden]&_token=[hidden]&compass=north`,
		"name=\"password\"\r\n\r\nx\r\n--":                "name=\"password\"\r\n\r\n[hidden]\r\n--",
		`<meta name="csrf-token" content="x">`:            `<meta name="csrf-token" content="[hidden]">`,
		`<input value='x' type=hidden name=_token>`:       `<input value='[hidden]' type=hidden name=_token>`,
		`postgres://app:x@localhost/db`:                   `postgres://app:[hidden]@localhost/db`,
		`got eyJhbGciOiJI.eyJzdWIiOiIx.c2ln back`:         `got [hidden] back`,
		`{"token":{"value":"x","type":"Bearer"},"a":"b"}`: `{"token":{"value":"[hidden]","type":"Bearer"},"a":"b"}`,
		`{"tokens":[{"a":"Zq7x9f8e7d6c5b4a0"}]}`:          `{"tokens":[{"a":"[hidden]"}]}`,
		`{"password":["is too short"]}`:                   `{"password":["is too short"]}`,
		`[{"key":"Zq7x9f8e7d6c5b4a0"},{"key":"title"}]`:   `[{"key":"[hidden]"},{"key":"title"}]`,
		`[{"name":"pwd","value":"x"},{"value":"y"}]`:      `[{"name":"pwd","value":"[hidden]"},{"value":"y"}]`,
		`<u><w:Password t="1">x y</w:Password><n>A</n>`:   `<u><w:Password t="1">[hidden]</w:Password><n>A</n>`,
		`<token> <v><![CDATA[x]]></v></token><token/>a`:   `<token> <v><![CDATA[[hidden]]]></v></token><token/>a`,
		`<p a="{&quot;api_token&quot;:&quot;x&quot;}">`:   `<p a="{&quot;api_token&quot;:&quot;[hidden]&quot;}">`,
		`v=%7B%22secret%22%3A%22x%22%7D&a=b`:              `v=%7B%22secret%22%3A%22[hidden]%22%7D&a=b`,
		`{\u0022token\u0022:\u0022x\u0022}`:               `{\u0022token\u0022:\u0022[hidden]\u0022}`,
		`/in?next=%2Fa%3Ftoken%3Dx&b=c`:                   `/in?next=%2Fa%3Ftoken%3D[hidden]&b=c`,
		"DB_PASSWORD=x\napi_key: Zq7x9f8e\ntoken: none":   "DB_PASSWORD=[hidden]\napi_key: [hidden]\ntoken: none",
		"Authorization: Basic eDp5\nsent Bearer Zq7x9f8e": "Authorization: [hidden]\nsent Bearer [hidden]",
		`redis://:p@ss@db http://localhost:80?m=a@b.c`:    `redis://:[hidden]@db http://localhost:80?m=a@b.c`,
		`SyntaxError: Unexpected token '<' at 10:3 pass`:  `SyntaxError: Unexpected token '<' at 10:3 pass`,
	} {
		if got := r.Data(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if again := r.Data(want); again != want {
			t.Errorf("hidden twice, %s became %s", want, again)
		}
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
