package traces

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	pt "porthole/app/project/projecttest"
	"porthole/browserpane/history"
)

var noon = time.Unix(1_700_000_000, 0)

func export(t *testing.T, r *Receiver, header http.Header, body string) int {
	t.Helper()
	request, _ := http.NewRequest("POST", r.URL()+"/v1/traces", strings.NewReader(body))
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	pt.Must(t, err)
	response.Body.Close()
	return response.StatusCode
}

// request is one trace in OTLP's JSON, with the older attribute names.
func request(trace string, at time.Time, query string) string {
	return fmt.Sprintf(`{"resourceSpans": [{"scopeSpans": [{"spans": [
		{"traceId": %q, "kind": 2, "startTimeUnixNano": "%d", "endTimeUnixNano": "%[2]d", "attributes": [
			{"key": "http.method", "value": {"stringValue": "POST"}}, {"key": "http.target", "value": {"stringValue": "/pay?now=1"}},
			{"key": "http.status_code", "value": {"intValue": 500}}]},
		{"traceId": %[1]q, "kind": 3, "attributes": [{"key": "db.statement", "value": {"stringValue": %[3]q}}]}]}]}]}`, trace, at.UnixNano(), query)
}

func TestQueriesAreCountedByWhenTheyBegan(t *testing.T) {
	r, err := Listen("127.0.0.1:0")
	pt.Must(t, err)
	defer r.Close()
	for i := range 3 {
		at := noon.Add(time.Duration(i) * time.Second)
		body := strings.Replace(request(strings.Repeat("a1", 16), at, "SELECT 1"), `"kind": 3,`, fmt.Sprintf(`"kind": 3, "startTimeUnixNano": "%d",`, at.UnixNano()), 1)
		export(t, r, http.Header{"Content-Type": {"application/json"}}, body)
	}
	if got := r.Queries(t.Context())(noon.Add(time.Millisecond), noon.Add(time.Minute)); got != 2 {
		t.Errorf("got %d, want 2", got)
	}
}

func TestSpansAreThoseOfTheRequest(t *testing.T) {
	r, err := Listen("127.0.0.1:0")
	pt.Must(t, err)
	defer r.Close()
	asJSON := http.Header{"Content-Type": {"application/json"}}
	first, second := strings.Repeat("a1", 16), strings.Repeat("b2", 16)
	export(t, r, asJSON, request(first, noon, "SELECT 1"))
	export(t, r, asJSON, request(second, noon.Add(time.Second), "SELECT 2"))

	for name, c := range map[string]struct {
		path, parent string
		at           time.Duration
		want         string
	}{
		"by time":           {"/pay", "", time.Second, "SELECT 2"},
		"behind a prefix":   {"/api/pay", "", 0, "SELECT 1"},
		"by traceparent":    {"/pay", "00-" + first + "-0000000000000001-01", time.Second, "SELECT 1"},
		"another path":      {"/cart", "", 0, ""},
		"at another moment": {"/pay", "", time.Minute, ""},
	} {
		e := history.Request{Method: "POST", URL: c.path, Status: 500, RequestHeaders: http.Header{"Traceparent": {c.parent}}, Started: noon.Add(c.at), Ended: noon.Add(c.at)}
		got := ""
		for _, span := range r.Of(t.Context(), e) {
			got += span.Query
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}

	if status := export(t, r, http.Header{"Content-Type": {"application/json"}, "Origin": {"http://localhost"}}, request(first, noon, "x")); status != 403 {
		t.Errorf("a page's export gave %d", status)
	}
	if status := export(t, r, http.Header{}, "not protobuf"); status != 400 {
		t.Errorf("a broken export gave %d", status)
	}
}
