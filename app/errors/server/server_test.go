package server

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"porthole/app/errors/page"
	"porthole/app/errors/traces"
	"porthole/app/project/devserver"
	pt "porthole/app/project/projecttest"
	"porthole/browserpane/history"
)

const secret = "hunter2hunter2"

type hider struct{}

func (hider) Redact(text string) string { return strings.ReplaceAll(text, secret, "[hidden]") }
func (h hider) RedactRequest(e history.Request) history.Request {
	e.ResponseBody.Text = h.Redact(e.ResponseBody.Text)
	return e
}

func newErrors(t *testing.T, dir string) *Errors {
	receiver, err := traces.Listen("127.0.0.1:0")
	pt.Must(t, err)
	t.Cleanup(receiver.Close)
	return New(Options{Dir: dir, Servers: devserver.New(devserver.Options{}), Traces: receiver, Redactor: hider{}})
}

func post(path string, status int) history.Request {
	return history.Request{Method: "POST", URL: path, Status: status, RequestHeaders: http.Header{}}
}

func TestErrorsFoldAndAreOfferedOnce(t *testing.T) {
	s := newErrors(t, t.TempDir())
	for _, path := range []string{"/a", "/b", "/c", "/d", "/d"} {
		s.Record(post(path, 500))
	}
	s.Record(post("/missing", 404))
	want := []page.Summary{{Label: "POST /a 500", Count: 1}, {Label: "POST /b 500", Count: 1}, {Label: "POST /c 500", Count: 1}, {Label: "POST /d 500", Count: 2}}
	if got := s.Pending(); !reflect.DeepEqual(got, want) {
		t.Fatalf("pending: %v", got)
	}

	attachments := s.Take(t.Context())
	if attachments[2].Reference.Request != "POST /d" || attachments[3].Reference != (Reference{}) || !strings.Contains(attachments[3].Text, "POST /a 500") {
		t.Errorf("want three explained and one listed, got %+v", attachments)
	}
	for _, text := range []string{"POST /d 500 (2 times)", `under "logs"`, "OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:", `as "mailpit"`} {
		if !strings.Contains(attachments[2].Text, text) {
			t.Errorf("the explanation lacks %q:\n%s", text, attachments[2].Text)
		}
	}

	s.Record(post("/d", 500))
	if got := s.Pending(); !reflect.DeepEqual(got, []page.Summary{{Label: "POST /d 500", Count: 1}}) {
		t.Errorf("after one more: %v", got)
	}
	if s.Dismiss(); s.Pending() != nil || !strings.Contains(s.Report(t.Context()), "POST /d 500") {
		t.Error("a dismissed error must leave the chip, and stay for agents")
	}
}

func TestDefaultLogsGiveTheErrorWithTheTopOfItsStack(t *testing.T) {
	dir := pt.New(t, pt.Files{"log/development.log": "Completed 500 yesterday\n"})
	s := newErrors(t, dir)
	s.Notice()
	e := post("/pay", 500)
	e.Started, e.ResponseHeaders = time.Now(), http.Header{"Content-Type": {"text/html"}}
	e.ResponseBody.Text = "<style>" + strings.Repeat("p{}", 2000) + "</style><h1>Server <b>Error</b></h1>"

	rails, err := os.OpenFile(filepath.Join(dir, "log/development.log"), os.O_APPEND|os.O_WRONLY, 0)
	pt.Must(t, err)
	fmt.Fprintln(rails, "\x1b[1mNoMethodError\x1b[0m "+strings.Repeat("x", 478)+secret)
	pt.Must(t, rails.Close())
	laravel := strings.Repeat("local.DEBUG: noise\n", 200) + "local.ERROR: Division by zero\n"
	for frame := range 200 {
		laravel += fmt.Sprintf("#%d Pipeline.php\n", frame)
	}
	pt.Write(t, dir, pt.Files{"storage/logs/laravel-2026-01-01.log": laravel})
	e.Ended = time.Now()

	text := s.Explain(t.Context(), e)
	for _, want := range []string{"Response 500:\n  Server Error\n", "NoMethodError x", "Division by zero\n  #0 Pipeline.php", "#199 "} {
		if !strings.Contains(text, want) {
			t.Errorf("the explanation lacks %q", want)
		}
	}
	if strings.Contains(text, "yesterday") || strings.Contains(text, "hunter") || len(text) > 4000 {
		t.Errorf("it holds too much:\n%s", text)
	}
}

func TestCompilersMessageIsTakenFromAnOverlayPage(t *testing.T) {
	e := post("/src/Cart.tsx", 500)
	e.ResponseBody.Text = `<!DOCTYPE html><title>Error</title><script type="module">
		const error = {"message":"\u001b[31mUnexpected token\u001b[0m","stack":"at parse","frame":"48 | \u003cb","loc":{"file":"/shop/src/Cart.tsx","line":48,"column":7}}
		show(error)</script>`
	if text := newErrors(t, t.TempDir()).Explain(t.Context(), e); !strings.Contains(text, "/shop/src/Cart.tsx:48:7\n  Unexpected token\n  48 | <b") {
		t.Error(text)
	}
}
