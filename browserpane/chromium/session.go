package chromium

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"porthole/browserpane/engine"
)

// A session is a browser context, which keeps everything in memory.
type session struct {
	engine  *Engine
	options engine.SessionOptions

	// The rest is used only on the loop.
	id cdp.BrowserContextID
	// err is set once the context has been closed, or could not be made.
	err error
	// waiting are the jobs that came before the context had been made.
	waiting []func()
	views   []*view
	// used is set once it has had a view.
	used bool
	// creating counts the targets that have been asked for. Until they are named, unclaimed holds those that may be one.
	creating  int
	unclaimed []target.EventAttachedToTarget
	// driven is the view that last loaded a page or took input.
	driven *view
}

var errSessionClosed = errors.New("the profile has been closed")

// NewSession implements [engine.Engine]. It takes no Dir.
func (e *Engine) NewSession(options engine.SessionOptions) (engine.Session, error) {
	if options.Dir != "" {
		return nil, errors.New("Chromium keeps no profile between runs")
	}
	if err := context.Cause(e.alive); err != nil {
		return nil, err
	}
	s := &session{engine: e, options: options}
	params := target.CreateBrowserContextParams{ProxyServer: options.Proxy}
	if options.Proxy != "" {
		params.ProxyBypassList = "<-loopback>"
	}
	e.conn.post(func() { ask(e.browser(), target.CreateBrowserContext, params, s.created) })
	return s, nil
}

func (s *session) created(result target.CreateBrowserContextResult, err error) {
	if s.id, s.err = result.BrowserContextID, err; err == nil {
		s.engine.sessions[s.id] = s
		tell(s.engine.browser(), browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
			Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, BrowserContextID: s.id,
			DownloadPath: s.engine.downloadDir(), EventsEnabled: new(true),
		})
	}
	for _, job := range s.waiting {
		job()
	}
	s.waiting = nil
}

// whenMade runs job once the context has been made, or has failed to be.
func (s *session) whenMade(job func()) {
	if s.id == "" && s.err == nil {
		s.waiting = append(s.waiting, job)
	} else {
		job()
	}
}

// inSession is await for a session that is open.
func inSession[T any](ctx context.Context, s *session, start func(done func(T, error))) (none T, _ error) {
	return await(ctx, s.engine.conn, func(done func(T, error)) {
		s.whenMade(func() {
			if s.err != nil {
				done(none, s.err)
			} else {
				start(done)
			}
		})
	})
}

func (s *session) storedCookies(ctx context.Context) ([]*network.Cookie, error) {
	result, err := inSession(ctx, s, func(done func(storage.GetCookiesResult, error)) {
		ask(s.engine.browser(), storage.GetCookies, storage.GetCookiesParams{BrowserContextID: s.id}, done)
	})
	return result.Cookies, err
}

func (s *session) store(ctx context.Context, cookies ...*network.CookieParam) error {
	_, err := inSession(ctx, s, func(done func(cdp.Empty, error)) {
		ask(s.engine.browser(), storage.SetCookies, storage.SetCookiesParams{Cookies: cookies, BrowserContextID: s.id}, done)
	})
	return err
}

func (s *session) Cookies(ctx context.Context) (cookies []engine.Cookie, _ error) {
	stored, err := s.storedCookies(ctx)
	for _, c := range stored {
		cookie := engine.Cookie{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly,
			SameSite: cmp.Or(string(c.SameSite), "Lax"),
		}
		if !c.Session {
			cookie.Expires = time.Unix(int64(c.Expires), 0).UTC()
		}
		cookies = append(cookies, cookie)
	}
	return cookies, err
}

func (s *session) SetCookie(ctx context.Context, c engine.Cookie) error {
	cookie := &network.CookieParam{
		Name: c.Name, Value: c.Value, Domain: c.Domain, Path: cmp.Or(c.Path, "/"), Secure: c.Secure, HTTPOnly: c.HTTPOnly,
		SameSite: network.CookieSameSite(c.SameSite),
	}
	if c.SameSite == "None" && !c.Secure {
		cookie.SameSite = "" // a sign-in that WebKit saved has these, and Chromium would drop them
	}
	if !c.Expires.IsZero() {
		cookie.Expires = cdp.TimeSinceEpoch(max(1, c.Expires.Unix()))
	}
	return s.store(ctx, cookie)
}

// DeleteCookie lets it expire, in each partition that has it.
func (s *session) DeleteCookie(ctx context.Context, cookie engine.Cookie) error {
	stored, err := s.storedCookies(ctx)
	if err != nil {
		return err
	}
	var expired []*network.CookieParam
	for _, c := range stored {
		if c.Name == cookie.Name && c.Domain == cookie.Domain && c.Path == cmp.Or(cookie.Path, "/") {
			expired = append(expired, &network.CookieParam{
				Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly,
				SameSite: c.SameSite, PartitionKey: c.PartitionKey, Expires: 1,
			})
		}
	}
	return s.store(ctx, expired...)
}

func (s *session) Clear(ctx context.Context) error {
	_, err := inSession(ctx, s, func(done func(cdp.Empty, error)) {
		ask(s.engine.browser(), storage.ClearCookies, storage.ClearCookiesParams{BrowserContextID: s.id}, done)
	})
	if err != nil {
		return err
	}
	return s.clear(ctx, "all")
}

func (s *session) ClearCache(ctx context.Context) error { return s.clear(ctx, "") }

func (s *session) DropServiceWorkers(ctx context.Context) error {
	return s.clear(ctx, "service_workers,cache_storage")
}

// clear empties those kinds of storage, and the cache. Only a page can ask for that.
func (s *session) clear(ctx context.Context, kinds string) error {
	_, err := inSession(ctx, s, func(done func(cdp.Empty, error)) {
		if !s.used {
			done(cdp.Empty{}, nil)
			return
		}
		var v *view
		if i := slices.IndexFunc(s.views, (*view).answers); i >= 0 {
			v = s.views[i]
		} else {
			v = s.newView(engine.ViewOptions{Observer: engine.NoObserver{}, Size: image.Pt(100, 100)})
			s.open(v)
			report := done
			done = func(none cdp.Empty, err error) {
				v.Close()
				report(none, err)
			}
		}
		v.enqueue(func() {
			clearCache := func(none cdp.Empty, err error) {
				if err != nil {
					done(none, err)
				} else {
					ask(v.endpoint, network.ClearBrowserCache, none, done)
				}
			}
			if kinds == "" || v.closed {
				clearCache(cdp.Empty{}, v.unusable())
			} else {
				// What is no origin stands for all of them.
				ask(v.endpoint, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: "*", StorageTypes: kinds}, clearCache)
			}
		})
	})
	return err
}

// TrustCertificate has nothing to do: the browser was told of [engine.CertificateKey] as it started.
func (*session) TrustCertificate(string, []byte) {}

func (s *session) Close() {
	e := s.engine
	e.conn.post(func() {
		s.whenMade(func() {
			if s.err != nil {
				return
			}
			s.err = errSessionClosed
			delete(e.sessions, s.id)
			for id, v := range e.frames {
				if v.session == s {
					delete(e.frames, id)
				}
			}
			tell(e.browser(), target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: s.id})
		})
	})
}
