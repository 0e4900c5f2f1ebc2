package resend

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"porthole/browserpane/history"
)

func failedAt(t *testing.T, handler http.HandlerFunc) history.Request {
	site := httptest.NewServer(handler)
	t.Cleanup(site.Close)
	address := strings.Replace(site.URL, "127.0.0.1", "shop.localhost", 1) + "/checkout"
	return history.Request{Method: "POST", URL: address, RequestHeaders: http.Header{}, Status: 500, Seq: 1}
}

func TestOnlyRealSuccessIsFixed(t *testing.T) {
	for _, c := range []struct {
		status         int
		to, body, want string
	}{
		{200, "", "Thank you", "was 500, now 200"},
		{303, "/thanks", `<meta name="csrf-token" content="x">Thank you`, "was 500, now 200"},
		{500, "", "", "still 500"},
		{503, "", "", "was 500, now 503"},
		{422, "", "", "could not verify the server answered 422 Unprocessable Entity"},
		{419, "", "", "could not verify the server answered 419 and refused its CSRF token as stale"},
		{200, "", "CSRF token mismatch.", "could not verify the server answered 200 and refused its CSRF token as stale"},
		{302, "/users/sign_in", `<div id="root">`, "could not verify it ended on a sign-in page"},
		{200, "", `<input name="p" type="password">`, "could not verify it ended on a sign-in page"},
		{200, "", "<b>Fatal error</b>: Uncaught", "could not verify the server answered 200, but the page shows a fatal error"},
		{302, "http://0.0.0.0:PORT/", "", "could not verify it redirects to 0.0.0.0, which is not local"},
		{302, "/checkout", "", "could not verify it redirects without end"},
	} {
		result := Send(t.Context(), failedAt(t, func(w http.ResponseWriter, r *http.Request) {
			if _, port, _ := strings.Cut(r.Host, ":"); r.URL.Path == "/checkout" {
				w.Header().Set("Location", strings.Replace(c.to, "PORT", port, 1))
				w.WriteHeader(c.status)
			}
			fmt.Fprint(w, c.body)
		}), Session{})
		if got := strings.TrimSpace(result.String() + " " + result.Reason); got != c.want || (result.Verdict == Fixed) != strings.HasSuffix(c.want, "now 200") {
			t.Errorf("%+v: got %q, verdict %d", c, got, result.Verdict)
		}
	}
}

func TestCurrentCookiesAndTokensAreUsed(t *testing.T) {
	failed := failedAt(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintln(w, r.Header.Get("Cookie"), r.Header.Get("Authorization"), r.Header.Get("X-XSRF-TOKEN"), string(body))
	})
	failed.RequestHeaders = http.Header{
		"Cookie": {"session=old"}, "Authorization": {"Bearer old"}, "X-Xsrf-Token": {"old"},
		"Content-Type": {"application/x-www-form-urlencoded"},
	}
	failed.RequestBody.Text = "z=1&_token=old&a=%20"
	got := Send(t.Context(), failed, Session{
		Cookies: []*http.Cookie{
			{Name: "session", Value: "new", Domain: "shop.localhost", Path: "/", Secure: true},
			{Name: "XSRF-TOKEN", Value: "n%3D", Domain: "shop.localhost", Path: "/"},
			{Name: "other", Value: "site", Domain: "other.localhost", Path: "/"},
		},
		History: []history.Request{
			{
				URL: failed.URL, RequestHeaders: http.Header{"Authorization": {"Bearer new"}},
				ResponseHeaders: http.Header{"Content-Type": {"text/html"}}, ResponseBody: history.Body{Text: `<input name="_token" value="$1+">`},
			},
			{URL: "http://other.localhost", RequestHeaders: http.Header{"Authorization": {"Bearer foreign"}}},
		},
	})
	if want := "session=new; XSRF-TOKEN=n%3D Bearer new n= z=1&_token=%241%2B&a=%20\n"; got.Now.ResponseBody.Text != want {
		t.Errorf("the server got %q, want %q", got.Now.ResponseBody.Text, want)
	}
}

func TestAnotherClientsRequestFallsBackToThePanesSession(t *testing.T) {
	var sessions []string
	failed := failedAt(t, func(w http.ResponseWriter, r *http.Request) {
		if sessions = append(sessions, r.Header.Get("Cookie")); len(sessions) == 1 {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	failed.Seq, failed.RequestHeaders = 0, http.Header{"Cookie": {"session=curl"}}
	result := Send(t.Context(), failed, Session{Cookies: []*http.Cookie{{Name: "session", Value: "pane", Domain: "shop.localhost"}}})
	if got := strings.Join(sessions, ", "); got != "session=curl, session=pane" || result.Verdict != Fixed {
		t.Errorf("sent as %s, with verdict %d", got, result.Verdict)
	}
}

func TestAStreamIsNotJudgedByTheOldAnswer(t *testing.T) {
	failed := failedAt(t, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/event-stream") })
	failed.ResponseBody.Text = "Fatal error: Uncaught"
	if result := Send(t.Context(), failed, Session{}); result.Verdict != Fixed {
		t.Errorf("%s: %s", result, result.Reason)
	}
}
