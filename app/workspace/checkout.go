package workspace

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"porthole/app/errors/recordingproxy"
	"porthole/app/threads"
	"porthole/browserpane/history"
	"porthole/journeys/library"
	"porthole/journeys/secrets"
	"porthole/journeys/workbench"
)

// A checkout is what the threads in one folder share: its journeys' results, its baseline and its recording proxy.
type checkout struct {
	shared         *Shared
	projectID, dir string
	secrets        *secrets.Store
	stopWatching   func()
	proxy          atomic.Pointer[recordingproxy.Proxy]
	changes        sync.Map // thread id → *changes

	walks walks
	// baselining is held while the baseline is taken, which awake asks for.
	baselining     sync.Mutex
	takingBaseline atomic.Bool
	comparisons    atomic.Int32
	awake          chan struct{}
	stopBaseline   func()
}

func (s *Shared) checkoutOf(thread threads.Thread) *checkout {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.checkouts[thread.Folder]; c != nil {
		return c
	}
	if s.secrets[thread.ProjectID] == nil {
		s.secrets[thread.ProjectID] = secrets.Open(thread.Folder)
	}
	c := &checkout{shared: s, projectID: thread.ProjectID, dir: thread.Folder, secrets: s.secrets[thread.ProjectID], stopWatching: func() {}}
	stop, err := library.New(c.dir).Watch(c.journeysChanged)
	if logFailure("watch "+c.dir, err); err == nil {
		c.stopWatching = stop
	}
	ctx, cancel := context.WithCancel(context.Background())
	var keeping sync.WaitGroup
	c.awake, c.stopBaseline = make(chan struct{}, 1), func() { cancel(); keeping.Wait() }
	keeping.Go(func() { c.keepBaseline(ctx) })
	s.checkouts[c.dir] = c
	return c
}

func (s *Shared) closeCheckouts(which func(dir string) bool) {
	var closing []*checkout
	s.mu.Lock()
	for dir, c := range s.checkouts {
		if which(dir) {
			closing = append(closing, c)
			delete(s.checkouts, dir)
		}
	}
	s.mu.Unlock()
	for _, c := range closing {
		c.stopWatching()
		c.stopBaseline()
		c.setProxy(nil)
	}
}

// each visits the folder's open workspaces.
func (c *checkout) each(visit func(*Thread)) {
	for _, t := range c.shared.options.Open() {
		if t.checkout == c {
			visit(t)
		}
	}
}

func (c *checkout) journeysChanged() {
	c.each(func(t *Thread) { ListChanged.Publish(c.shared.options.Bus, t.ID) })
}

func (c *checkout) Last(file string) (workbench.LastResult, bool) {
	result, found, err := c.shared.options.Store.JourneyResult(c.projectID, c.dir, file)
	logFailure("read a journey's result", err)
	return result, found
}

func (c *checkout) Keep(file string, result workbench.LastResult) {
	logFailure("keep a journey's result", c.shared.options.Store.SaveJourneyResult(c.projectID, c.dir, file, result))
	c.journeysChanged()
}

func (c *checkout) setProxy(proxy *recordingproxy.Proxy) {
	if old := c.proxy.Swap(proxy); old != nil {
		old.Close()
	}
}

// RecordingProxy describes a folder's proxy. It is zero while there is none.
type RecordingProxy struct {
	URL    string `json:"url"`
	Target string `json:"target"`
}

// RecordingProxy describes the proxy in front of the thread's app.
func (t *Thread) RecordingProxy() RecordingProxy {
	if proxy := t.checkout.proxy.Load(); proxy != nil {
		return RecordingProxy{proxy.URL(), proxy.Target()}
	}
	return RecordingProxy{}
}

// SetRecordingProxy starts or stops the proxy in front of the thread's app.
func (t *Thread) SetRecordingProxy(ctx context.Context, on bool) (err error) {
	var proxy *recordingproxy.Proxy
	if c := t.checkout; on {
		site := t.Base(ctx, "")
		if site == "" {
			return errors.New("The proxy needs a site to stand in front of. Start this project's server first.")
		}
		proxy, err = recordingproxy.Start(site, recordingproxy.Observer{
			Began: func() { c.each(func(t *Thread) { t.ServerErrors.Notice() }) },
			Ended: func(r history.Request) { c.each(func(t *Thread) { t.recordServerError(r) }) },
		})
	}
	t.checkout.setProxy(proxy)
	ServersChanged.Publish(t.shared.options.Bus, t.Dir)
	return err
}
