package core

import (
	"context"
	"errors"
	"sync"

	"porthole/app/exchange"
	"porthole/app/recordingproxy"
)

// recordingProxies holds at most one proxy for each folder.
type recordingProxies struct {
	mu       sync.Mutex
	byFolder map[string]*recordingproxy.Proxy
	shown    sync.Map // the ids of the threads that have been opened, which alone count a proxy's errors
}

func (p *recordingProxies) opened(threadID string) { p.shown.Store(threadID, true) }

func (p *recordingProxies) get(dir string) *recordingproxy.Proxy {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.byFolder[dir]
}

func (p *recordingProxies) set(dir string, proxy *recordingproxy.Proxy) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if old := p.byFolder[dir]; old != nil {
		old.Close()
		delete(p.byFolder, dir)
	}
	if p.byFolder == nil {
		p.byFolder = map[string]*recordingproxy.Proxy{}
	}
	if proxy != nil {
		p.byFolder[dir] = proxy
	}
}

func (p *recordingProxies) closeAll() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, proxy := range p.byFolder {
		proxy.Close()
	}
}

// RecordingProxy describes a folder's proxy. It is zero while there is none.
type RecordingProxy struct {
	URL    string `json:"url"`
	Target string `json:"target"`
}

// RecordingProxyOf describes the proxy in front of a thread's app.
func (a *App) RecordingProxyOf(threadID string) (RecordingProxy, error) {
	thread, err := a.Threads.Get(threadID)
	if proxy := a.proxies.get(thread.Folder); proxy != nil {
		return RecordingProxy{proxy.URL(), proxy.Target()}, nil
	}
	return RecordingProxy{}, err
}

// SetRecordingProxy starts or stops the proxy in front of a thread's app.
func (a *App) SetRecordingProxy(ctx context.Context, threadID string, on bool) error {
	thread, err := a.Threads.Get(threadID)
	if err != nil {
		return err
	}
	dir := thread.Folder
	var proxy *recordingproxy.Proxy
	if on {
		site := a.threadBaseURL(ctx, threadID, "")
		if site == "" {
			return errors.New("The proxy needs a site to stand in front of. Start this project's server first.")
		}
		a.proxies.opened(threadID)
		proxy, err = recordingproxy.Start(site, recordingproxy.Observer{
			Began: func() { a.ServerErrors.Notice(dir) },
			Ended: func(e exchange.Exchange) { a.recordProxied(dir, e) },
		})
	}
	a.proxies.set(dir, proxy)
	ServersChanged.Publish(a.Bus, dir)
	return err
}

func (a *App) recordProxied(dir string, e exchange.Exchange) {
	for _, thread := range a.threadsIn(dir) {
		if _, opened := a.proxies.shown.Load(thread.ID); opened {
			a.ServerErrors.Record(thread.ID, dir, e)
		}
	}
}
