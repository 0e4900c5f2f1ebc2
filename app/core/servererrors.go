package core

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"porthole/app/exchange"
	"porthole/app/pageerrors"
	"porthole/app/resend"
	"porthole/app/servererrors"
	"porthole/app/threads"
	"porthole/browserpane"
	"porthole/browserpane/history"
)

func (a *App) startServerErrors() {
	a.ServerErrors = servererrors.New(servererrors.Options{
		Servers: a.Servers, Traces: a.traces, Redactor: redactor{a.Panes.Browser()},
		OnChange: func(threadID string) { pageerrors.Changed.Publish(a.Bus, threadID) },
	})
	a.PageErrors.SetServerSource(pageerrors.Source{
		Take: a.ServerErrors.Take, Dismiss: a.ServerErrors.Dismiss,
		Pending: func(threadID string) (list []pageerrors.Summary) {
			a.proxies.opened(threadID) // the chip asks as soon as a thread is shown
			for _, summary := range a.ServerErrors.Pending(threadID) {
				list = append(list, pageerrors.Summary(summary))
			}
			return list
		},
	})
	a.Panes.OnChange(a.recordPaneError)
	a.Threads.OnDelete(func(gone threads.Thread) { a.ServerErrors.Forget(gone.ID) })
	a.onClose(a.proxies.closeAll)
}

func (a *App) noticeUse(threadID string) {
	if thread, err := a.Threads.Get(threadID); err == nil {
		a.ServerErrors.Notice(thread.Folder)
	}
}

func (a *App) recordPaneError(threadID string, change browserpane.Change) {
	if change.Kind != browserpane.RequestChanged || change.Seq == 0 {
		return
	}
	if thread, e, ok := a.paneExchange(threadID, change.Seq); ok {
		a.ServerErrors.Record(threadID, thread.Folder, e)
	}
}

// ExplainRequest gives the server's side of one of the requests of a thread's pane.
func (a *App) ExplainRequest(ctx context.Context, threadID string, seq int) string {
	thread, e, ok := a.paneExchange(threadID, seq)
	if !ok {
		return ""
	}
	return strings.TrimSpace(a.ServerErrors.ServerSide(ctx, thread.Folder, e))
}

func (a *App) paneExchange(threadID string, seq int) (threads.Thread, exchange.Exchange, bool) {
	thread, err := a.Threads.Get(threadID)
	pane, open := a.Panes.Peek(threadID)
	if err != nil || !open {
		return thread, exchange.Exchange{}, false
	}
	e, ok := exchangeOf(pane, seq)
	return thread, e, ok
}

// exchangeOf returns a request that went to a development host. Only those have headers.
func exchangeOf(pane *browserpane.Pane, seq int) (exchange.Exchange, bool) {
	r, _ := pane.RawRequest(seq)
	return asExchange(r)
}

func asExchange(r history.Request) (exchange.Exchange, bool) {
	address, err := url.Parse(r.URL)
	return exchange.Exchange{
		Start: r.Started, End: r.Ended, Method: r.Method, URL: address, FromPane: true,
		Header: r.RequestHeaders, Body: []byte(r.RequestBody.Text), BodyCut: r.RequestBody.Partial,
		Status: r.Status, ResponseHeader: r.ResponseHeaders, ResponseBody: []byte(r.ResponseBody.Text),
	}, err == nil && r.RequestHeaders != nil
}

func (a *App) paneSession(ctx context.Context, threadID string) (session resend.Session) {
	session.AddedHosts = a.Settings.Get().AllowedHosts
	pane, err := a.Panes.Pane(threadID)
	if err != nil {
		return session
	}
	cookies, _ := pane.Cookies(ctx) // without them the resend is refused, and says so
	for _, c := range cookies {
		session.Cookies = append(session.Cookies, &http.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path})
	}
	for _, r := range pane.Requests(0) {
		if e, ok := exchangeOf(pane, r.Seq); ok {
			session.History = append(session.History, e)
		}
	}
	return session
}

// redactor holds server errors to the same secrets as the browser.
type redactor struct{ browser *browserpane.Browser }

func (r redactor) Text(text string) string { return r.browser.Redact(text) }

func (r redactor) Exchange(e exchange.Exchange) servererrors.Shown {
	clean := r.browser.RedactRequest(history.Request{
		URL: e.URL.String(), RequestHeaders: e.Header, ResponseHeaders: e.ResponseHeader,
		RequestBody: history.Body{Text: string(e.Body)}, ResponseBody: history.Body{Text: string(e.ResponseBody)},
	})
	shown := servererrors.Shown{URL: clean.URL, Body: clean.RequestBody.Text, ResponseBody: clean.ResponseBody.Text}
	if clean.RequestBody.Partial {
		shown.Body = "(binary data)"
	}
	for _, name := range slices.Sorted(maps.Keys(clean.RequestHeaders)) {
		shown.Header = append(shown.Header, name+": "+strings.Join(clean.RequestHeaders[name], ", "))
	}
	return shown
}
