// Package resend sends a request that failed once more, and judges whether it now works. When in doubt it says that it
// could not verify, and never that the request is fixed.
package resend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"time"

	"porthole/browserpane/history"
	"porthole/internal/local"
)

// A Verdict is what a resend showed.
type Verdict int

// The verdicts.
const (
	Unverified Verdict = iota
	Fixed
	StillFailing
)

// A Result is how a resend went.
type Result struct {
	Verdict Verdict
	Reason  string // why it is Unverified
	Was     int
	Now     history.Request // with the last response, after redirects
}

// String reads "was 500, now 200".
func (r Result) String() string {
	switch {
	case r.Verdict == Unverified:
		return "could not verify"
	case r.Now.Status == r.Was:
		return fmt.Sprintf("still %d", r.Was)
	}
	return fmt.Sprintf("was %d, now %d", r.Was, r.Now.Status)
}

// A Session is what the pane now holds.
type Session struct {
	Cookies    []*http.Cookie    // each with its Domain, which begins with a dot if it covers subdomains
	History    []history.Request // oldest first; the source of current tokens
	AddedHosts []string          // those that count as local by the person's Settings
}

const (
	limit   = time.Minute
	maxBody = 1 << 20
)

// Send repeats failed with the pane's current cookies and tokens, and follows redirects. A request that another client
// made is first sent as that client, whose session may hold the state that it needs.
func Send(ctx context.Context, failed history.Request, pane Session) Result {
	if failed.RequestBody.Partial {
		return Result{Was: failed.Status, Reason: "its body was too large to keep"}
	}
	ctx, cancel := context.WithTimeoutCause(local.WithHosts(ctx, pane.AddedHosts), limit, fmt.Errorf("no answer within %v", limit))
	defer cancel()
	if failed.Seq == 0 { // it is in no pane's history
		own := Session{Cookies: (&http.Request{Header: failed.RequestHeaders}).Cookies()}
		result := send(ctx, failed, own)
		// Only a refusal makes a second try safe: nothing was done the first time.
		if status := result.Now.Status; len(pane.Cookies) == 0 || status != 401 && status != 403 && status != 419 {
			return result
		}
	}
	return send(ctx, withCurrentTokens(failed, pane), pane)
}

func send(ctx context.Context, e history.Request, session Session) Result {
	result := Result{Was: e.Status}
	request, err := http.NewRequestWithContext(ctx, e.Method, e.URL, strings.NewReader(e.RequestBody.Text))
	if err != nil {
		result.Reason = "the request cannot be repeated"
		return result
	}
	for name, values := range e.RequestHeaders {
		if !perRequest.MatchString(name) {
			request.Header[name] = values
		}
	}
	e.RequestHeaders, e.Started = request.Header.Clone(), time.Now()
	client := http.Client{Transport: local.Transport, Jar: jarOf(session.Cookies, request.URL), CheckRedirect: followLocally}
	response, err := client.Do(request)
	if err != nil {
		result.Reason = errors.Unwrap(err).Error() // without the address, whose query may hold a token
		return result
	}
	defer response.Body.Close()
	var body []byte
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		body, err = io.ReadAll(io.LimitReader(response.Body, maxBody))
	}
	e.Status, e.ResponseHeaders, e.ResponseBody, e.Ended = response.StatusCode, response.Header, history.Body{Text: string(body)}, time.Now()
	result.Now = e
	if result.Verdict, result.Reason = judge(e, response.Request); err != nil && result.Verdict == Fixed {
		result.Verdict, result.Reason = Unverified, "the answer broke off: "+err.Error()
	}
	return result
}

var perRequest = regexp.MustCompile(`(?i)^(cookie|host|connection|content-length|transfer-encoding|accept-encoding|upgrade|trace(parent|state)|if-(none-match|modified-since)|proxy-.*)$`)

func followLocally(next *http.Request, earlier []*http.Request) error {
	if host := next.URL.Hostname(); !local.IsLocalName(host) && !local.Added(next.Context(), host) {
		return fmt.Errorf("it redirects to %s, which is not local", host)
	}
	if len(earlier) >= 10 {
		return errors.New("it redirects without end")
	}
	return nil
}

func jarOf(cookies []*http.Cookie, site *url.URL) http.CookieJar {
	jar, _ := cookiejar.New(nil)
	for _, c := range cookies {
		cookie, from := *c, url.URL{Scheme: "http", Host: strings.TrimPrefix(c.Domain, "."), Path: "/"}
		if c.Domain == "" {
			from.Host = site.Host
		}
		if !strings.HasPrefix(c.Domain, ".") {
			cookie.Domain = ""
		}
		cookie.Secure = false // browsers treat local http as secure
		jar.SetCookies(&from, []*http.Cookie{&cookie})
	}
	return jar
}

var (
	signInPath    = regexp.MustCompile(`(?i)(^|/)(wp-)?(log|sign)[-_]?in(/|\.|$)|/sessions?/new|/(authorize|sso)(/|$)`)
	passwordField = regexp.MustCompile(`(?i)<input[^>]+type\s*=\s*["']?password`)
	staleToken    = regexp.MustCompile(`(?i)(csrf|xsrf|authenticity)[\w ]{0,30}(mismatch|invalid|expired|fail|missing|incorrect)|(invalid|bad|stale|expired|missing|verify) ?(csrf|xsrf|authenticity)|page expired|TokenMismatch`)
	phpFatal      = regexp.MustCompile(`(?i)(<b>|^|\n)(PHP )?(Fatal|Parse) error(</b>)?: `)
)

func judge(e history.Request, last *http.Request) (Verdict, string) {
	redirected := last.Response != nil
	// A page that was asked for by name may well be the sign-in page, or have a password field.
	asked := e.Method == http.MethodGet && !redirected && signInPath.MatchString(e.Address().Path)
	switch {
	case e.Status >= 500:
		return StillFailing, ""
	case e.Status == 419 || staleToken.MatchString(e.ResponseBody.Text):
		return Unverified, fmt.Sprintf("the server answered %d and refused its CSRF token as stale", e.Status)
	case e.Status >= 300:
		return Unverified, strings.TrimSpace(fmt.Sprintf("the server answered %d %s", e.Status, http.StatusText(e.Status)))
	case !asked && (redirected && signInPath.MatchString(last.URL.Path) || passwordField.MatchString(e.ResponseBody.Text)):
		return Unverified, "it ended on a sign-in page"
	case phpFatal.MatchString(e.ResponseBody.Text):
		return Unverified, fmt.Sprintf("the server answered %d, but the page shows a fatal error", e.Status)
	}
	return Fixed, ""
}
