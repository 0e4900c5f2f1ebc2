package browserpane_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	bp "porthole/browserpane"
	"porthole/browserpane/browsertest"
)

func TestHidingSecretsChangesNoCheckOrExtract(t *testing.T) {
	t.Parallel()
	const token = "Zq7x9f8e7d6c5b4a3w2v"
	d := drive(t, browsertest.New(t), browsertest.Serve(t, `<label>Old<input type=password></label><label>New<input type=password></label>
		<input type=hidden name=csrf_token value=`+token+`><p id=out></p>
		<button onclick="out.append('admin has hunter22 and `+token+`'); document.title = 'hunter22'; fetch('/admin?sig=12')
			history.pushState(null, '', '/admin/?token=`+token+`&password=admin')">Go</button>`))
	d.did(d.Fill(d.ctx, bp.Target{Label: "Old"}, entry("admin")))
	d.did(d.Fill(d.ctx, bp.Target{Label: "New"}, entry("hunter22")))
	d.ok(d.click("Go"))

	quick := d.With(bp.StepOptions{Timeout: time.Millisecond})
	regex := func(pattern string) bp.Condition {
		return bp.Condition{Target: bp.Target{Text: pattern, Match: "regex"}}
	}
	for _, c := range []bp.Condition{
		{Target: bp.Target{Text: "admin has hunter22 and " + token}}, regex(`^admin has \w+ and Zq7\w{17}$`), {Title: "hunter22"},
		{URL: "/admin/"}, {URL: "/admin/?token=" + token + "&password=admin"}, {URL: "token=Zq7"}, {Request: "GET /admin?sig=12"},
	} {
		if err := d.Check(d.ctx, c); err != nil {
			t.Errorf("%+v: %v", c, err)
		}
	}
	for _, c := range []bp.Condition{
		{Target: bp.Target{Text: "hunter22"}, State: "hidden"}, {Target: bp.Target{Text: token}, State: "hidden"}, {Target: bp.Target{Text: "[hidden]"}},
		regex("has hunt"), {URL: "password=a"}, {Request: "GET /admin?sig=13"},
	} {
		if err := quick.Check(d.ctx, c); err == nil {
			t.Errorf("%+v held", c)
		}
	}
	extracted := func(got bp.Extracted, err error) string { d.ok(err); return got.Real + " as " + got.Shown }
	for got, want := range map[string]string{
		extracted(d.Extract(d.ctx, bp.Target{Selector: "#out"}, "")): "admin has hunter22 and " + token + " as admin has [hidden] and [hidden]",
		extracted(d.ExtractURL(d.ctx, `token=(\w{10})`)):             token[:10] + " as [hidden]",
		extracted(d.ExtractURL(d.ctx, `/(\w+)/\?`)):                  "admin as admin",
	} {
		if got != want {
			t.Errorf("extracted %s, want %s", got, want)
		}
	}
}

func TestAPictureDoesNotDependOnASecret(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"access_token": "%s7x9f8e7d6c5b4a3"}`, r.URL.RawQuery)
	})
	mux.Handle("/", browsertest.HTML(`<pre id=out></pre><input aria-label=Key><input id=copy><div id=host></div><script type=module>
		const n = location.search.slice(1), token = (await (await fetch("/token?" + n)).json()).access_token
		document.cookie = "mine=" + n + "4k5j6h7g8f9d0s1"
		copy.value = token
		host.attachShadow({mode: "open"}).innerHTML = "<pre>" + token + "</pre>"
		out.innerHTML = ["<b>" + token.slice(0, 5) + "</b>" + token.slice(5), document.cookie, "db://app:" + n + "@host",
			"eyJhbGciOiJI.eyJzdWIi" + n + ".c2ln", "ready"].join("\n")</script>`))
	site := browsertest.ServeHandler(t, mux)
	d := drive(t, browsertest.New(t), "")
	var hidden, raw [][]byte
	for _, n := range []string{"aaa", "zzz"} {
		d.did(d.Open(d.ctx, site+"/?"+n))
		d.sees("ready")
		d.did(d.With(bp.StepOptions{OnTarget: func(_ context.Context, e bp.Element) { d.ok(e.HideValue(n)) }}).Fill(d.ctx, bp.Target{Label: "Key"}, entry(n)))
		d.did(d.Click(d.ctx, bp.Spot{Point: &bp.Point{X: 600, Y: 500}}, bp.ClickOptions{}))
		picture, err := d.Screenshot(d.ctx, bp.ScreenshotOptions{})
		d.ok(err)
		seen, err := d.pane.Picture(d.ctx)
		d.ok(err)
		hidden, raw = append(hidden, picture.Pix), append(raw, seen.Pix)
		if _, lines, _ := strings.Cut(d.snapshot(), "\n"); strings.Contains(lines, n) {
			t.Errorf("a secret is in %s", lines)
		}
	}
	if !bytes.Equal(hidden[0], hidden[1]) || bytes.Equal(raw[0], raw[1]) {
		t.Error("the pictures must differ as the person sees them, and not as the agent does")
	}
}

func entry(value string) bp.Entry { return bp.Entry{Values: []string{value}} }
