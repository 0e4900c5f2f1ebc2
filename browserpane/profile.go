package browserpane

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/history"
	"porthole/browserpane/proxy"
	"porthole/internal/files"
)

// A profile is a cookie jar with its storage, and the proxy that its traffic passes.
type profile struct {
	name string
	// dir is empty if nothing is kept.
	dir     string
	session engine.Session
	proxy   *proxy.Proxy
	// jar is nil unless Secure cookies must be mended.
	jar *proxy.Jar
	// basicAuth holds, by origin, the "user:password" of HTTP basic sign-in. It is never written to disk.
	basicAuth sync.Map
	// unreachable holds, by host, why the last secure connection failed. The engine only sees that the proxy refused.
	unreachable sync.Map
	// restored is closed once the profile is whole, and the cookies of the last run are back.
	restored chan struct{}
	// hasWorker is set once a service worker has been fetched.
	hasWorker atomic.Bool
	// touched is set once the person has pressed a key or a button in one of its pages.
	touched atomic.Bool
	saving  sync.Mutex
	save    *time.Timer
}

var errBrowserClosed = errors.New("the browser has been closed")

// profile returns the shared profile or a named one, or makes a private one, which the caller must close.
// beforeWrite may be nil.
func (b *Browser) profile(name string, beforeWrite func() error) (*profile, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, errBrowserClosed
	}
	if open := b.profiles[name]; open != nil {
		return open, nil
	}
	if err := b.checkProfileLocked(name); err != nil {
		return nil, err
	}
	p := &profile{name: name, restored: make(chan struct{})}
	if name != PrivateProfile {
		p.dir = b.profileDir(name)
	}
	if b.quirks.DropsSecureCookies {
		stored := func(ctx context.Context) ([]engine.Cookie, error) { return p.session.Cookies(ctx) }
		p.jar = &proxy.Jar{NoneNeedsSecure: b.quirks.NoneNeedsSecure, Cookies: stored}
	}
	var err error
	options := proxy.Options{
		Jar:      p.jar,
		Dial:     b.hosts.DialAny,
		Inspects: func(host string) bool { return b.hosts.IsDev(host, true) },
		Trust: func(host string, pem []byte) {
			<-p.restored
			p.session.TrustCertificate(host, pem)
		},
		Unreachable: func(host string, err error) { p.unreachable.Store(host, proxy.Explain(err)) },
		Admit: func(tag int, r *http.Request) proxy.Admission {
			<-p.restored
			return b.admit(p, tag, r)
		},
	}
	if beforeWrite != nil {
		options = askingBeforeWrites(options, beforeWrite)
	}
	if p.proxy, err = proxy.Start(options); err != nil {
		return nil, err
	}
	p.session, err = b.engine.NewSession(engine.SessionOptions{Dir: p.dir, Proxy: p.proxy.URL(), DownloadPath: b.newFile})
	if err != nil {
		p.proxy.Close()
		return nil, fmt.Errorf("cannot open the profile %s: %w", Quote(name), err)
	}
	p.save = time.AfterFunc(time.Hour, p.saveSessionCookies)
	p.save.Stop()
	go p.restoreSessionCookies()
	if name != PrivateProfile {
		b.profiles[name] = p
	}
	return p, nil
}

var errOffline = errors.New(history.Offline)

func (b *Browser) admit(from *profile, tag int, r *http.Request) proxy.Admission {
	if r.Header.Get("Service-Worker") != "" {
		from.hasWorker.Store(true)
	}
	from.addBasicAuth(r)
	b.mu.Lock()
	pane := b.panes[tag]
	b.mu.Unlock()
	if pane == nil {
		return proxy.Admission{}
	}
	// A replay's clean profile makes no request of the person's until they touch its page.
	if b.options.BeforeRequest != nil && (from.name != PrivateProfile || from.touched.Load()) {
		b.options.BeforeRequest(pane, r)
	}
	pane.mu.Lock()
	defer pane.mu.Unlock()
	recorder := &requestRecorder{pane: pane, profile: from}
	if pane.offline {
		return proxy.Admission{Recorder: recorder, Refusal: errOffline}
	}
	pane.overrides.emulation.applyTo(r.Header)
	admission := proxy.Admission{Recorder: recorder}
	if b.hosts.IsDev(r.URL.Hostname(), false) {
		admission.Mock = pane.mockForLocked(r)
	}
	recorder.mocked = admission.Mock.Replaces()
	if !recorder.mocked && pane.lease != nil && pane.lease.refusesWrites && (history.Request{Method: r.Method}).IsWrite() {
		admission.Refusal = errWriteRefused
	}
	return admission
}

func (p *profile) close() {
	if p.save.Stop() {
		p.saveSessionCookies()
	}
	p.session.Close()
	p.proxy.Close()
}

func (p *profile) cookies(ctx context.Context) ([]engine.Cookie, error) {
	<-p.restored
	cookies, err := p.session.Cookies(ctx)
	for i, cookie := range cookies {
		cookies[i] = proxy.FromJar(cookie)
	}
	return cookies, err
}

func (p *profile) setCookies(ctx context.Context, cookies []engine.Cookie) error {
	defer p.cookiesChanged()
	for _, cookie := range cookies {
		if p.jar != nil {
			cookie = p.jar.Plain(cookie)
		}
		if err := p.session.SetCookie(ctx, cookie); err != nil {
			return err
		}
	}
	return nil
}

// An engine keeps only the cookies that have an expiry. Most sign-ins have none, and a developer expects to stay
// signed in, so the rest are kept beside them.
func (p *profile) sessionCookieFile() string { return filepath.Join(p.dir, "session-cookies.json") }

func (p *profile) cookiesChanged() {
	if p.dir != "" {
		p.save.Reset(100 * time.Millisecond)
	}
}

func (p *profile) saveSessionCookies() {
	p.saving.Lock()
	defer p.saving.Unlock()
	<-p.restored
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	cookies, err := p.session.Cookies(ctx)
	if err != nil {
		return
	}
	data, _ := json.Marshal(slices.DeleteFunc(cookies, func(c engine.Cookie) bool { return !c.Expires.IsZero() }))
	if err := files.WritePrivate(p.sessionCookieFile(), data); err != nil {
		slog.Warn("could not keep session cookies", "profile", p.name, "error", err)
	}
}

func (p *profile) restoreSessionCookies() {
	defer close(p.restored)
	var cookies []engine.Cookie
	if data, err := os.ReadFile(p.sessionCookieFile()); p.dir == "" || err != nil || json.Unmarshal(data, &cookies) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	for _, cookie := range cookies {
		_ = p.session.SetCookie(ctx, cookie)
	}
}
