package servererrors

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"porthole/app/devserver"
	"porthole/app/exchange"
	pt "porthole/app/project/projecttest"
	"porthole/app/store"
	"porthole/app/traces"
)

const secret = "hunter2hunter2"

type hider struct{}

func (hider) Text(text string) string { return strings.ReplaceAll(text, secret, "[hidden]") }
func (h hider) Exchange(e exchange.Exchange) Shown {
	return Shown{URL: e.URL.String(), ResponseBody: h.Text(string(e.ResponseBody))}
}

func newService(t *testing.T) *Service {
	receiver, err := traces.Listen("127.0.0.1:0")
	pt.Must(t, err)
	t.Cleanup(receiver.Close)
	return New(Options{Servers: devserver.New(devserver.Options{}), Traces: receiver, Redactor: hider{}, OnChange: func(string) {}})
}

func post(path string, status int) exchange.Exchange {
	return exchange.Exchange{Method: "POST", URL: &url.URL{Path: path}, Status: status}
}

func TestErrorsFoldAndAreOfferedOnce(t *testing.T) {
	s, dir := newService(t), t.TempDir()
	for _, path := range []string{"/a", "/b", "/c", "/d", "/d"} {
		s.Record("one", dir, post(path, 500))
	}
	s.Record("one", dir, post("/missing", 404))
	want := []Summary{{"POST /a 500", 1}, {"POST /b 500", 1}, {"POST /c 500", 1}, {"POST /d 500", 2}}
	if got := s.Pending("one"); !reflect.DeepEqual(got, want) || s.Pending("another") != nil {
		t.Fatalf("pending: %v", got)
	}

	attachments := s.Take(t.Context(), "one")
	if resent := ToResend(store.Message{Attachments: attachments}); len(resent) != 3 || !strings.Contains(attachments[3].Text, "POST /a 500") {
		t.Errorf("want three explained and one listed, got %+v", attachments)
	}
	for _, text := range []string{"POST /d 500 (2 times)", `under "logs"`, "OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:", `as "mailpit"`} {
		if !strings.Contains(attachments[2].Text, text) {
			t.Errorf("the explanation lacks %q:\n%s", text, attachments[2].Text)
		}
	}

	s.Record("one", dir, post("/d", 500))
	if got := s.Pending("one"); !reflect.DeepEqual(got, []Summary{{"POST /d 500", 1}}) {
		t.Errorf("after one more: %v", got)
	}
	if s.Dismiss("one"); s.Pending("one") != nil || !strings.Contains(s.Report(t.Context(), "one"), "POST /d 500") {
		t.Error("a dismissed error must leave the chip, and stay for agents")
	}
}

func TestDefaultLogsGiveTheErrorWithTheTopOfItsStack(t *testing.T) {
	s := newService(t)
	dir := pt.New(t, pt.Files{"log/development.log": "Completed 500 yesterday\n"})
	s.Notice(dir)
	e := post("/pay", 500)
	e.Start, e.ResponseHeader = time.Now(), http.Header{"Content-Type": {"text/html"}}
	e.ResponseBody = []byte("<style>" + strings.Repeat("p{}", 2000) + "</style><h1>Server <b>Error</b></h1>")

	rails, err := os.OpenFile(filepath.Join(dir, "log/development.log"), os.O_APPEND|os.O_WRONLY, 0)
	pt.Must(t, err)
	fmt.Fprintln(rails, "\x1b[1mNoMethodError\x1b[0m "+strings.Repeat("x", 478)+secret)
	pt.Must(t, rails.Close())
	laravel := strings.Repeat("local.DEBUG: noise\n", 200) + "local.ERROR: Division by zero\n"
	for frame := range 200 {
		laravel += fmt.Sprintf("#%d Pipeline.php\n", frame)
	}
	pt.Write(t, dir, pt.Files{"storage/logs/laravel-2026-01-01.log": laravel})
	e.End = time.Now()

	text := s.Explain(t.Context(), dir, e)
	for _, want := range []string{"Response 500:\n  Server Error\n", "NoMethodError x", "Division by zero\n  #0 Pipeline.php", "#199 "} {
		if !strings.Contains(text, want) {
			t.Errorf("the explanation lacks %q", want)
		}
	}
	if strings.Contains(text, "yesterday") || strings.Contains(text, "hunter") || len(text) > 4000 {
		t.Errorf("it holds too much:\n%s", text)
	}
}
