// Package browserpane is a page that can be looked at and acted on.
//
// The person uses a [Pane]. Tools and replays get only its [Guard], and through that a [Page], which
// guarantee the following. guard_test.go has a test for each.
//
//   - They open, read, picture and act on local pages and local frames alone.
//   - A link, form, redirect or popup that would take them elsewhere is stopped and reported.
//   - What they return holds no password, cookie value or token, and neither do their errors. The one exception is
//     [Extracted.Real]. Package redact says what counts as a secret.
//   - A pane has one driver at a time, whom the person can stop between any two inputs.
package browserpane

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"porthole/browserpane/engine"
	"porthole/browserpane/redact"
	"porthole/internal/local"
	"porthole/internal/text"
)

// Options configure a Browser.
type Options struct {
	// Dir keeps the shared profile and the named ones. If empty, nothing outlives the Browser.
	Dir string
	// DownloadDir keeps downloads and PDFs. If empty, a temporary folder is made at the first of them.
	DownloadDir string
	// Dial and LookupHost reach the network. They default to the system's.
	Dial       func(ctx context.Context, network, address string) (net.Conn, error)
	LookupHost func(ctx context.Context, host string) ([]string, error)
	// BeforeRequest may delay a request by blocking. It sees plain HTTP and local requests, but not those of a replay.
	BeforeRequest func(*Pane, *http.Request)
}

// A Browser holds what panes share: profiles, the list of local hosts and the known secrets.
type Browser struct {
	engine  engine.Engine
	quirks  engine.Quirks
	options Options
	hosts   *hosts
	secrets redact.Redactor

	mu       sync.Mutex
	panes    map[int]*Pane
	lastPane int
	profiles map[string]*profile
	infos    []ProfileInfo
	closed   bool

	downloadDir func() (string, error)
}

// New returns a Browser. It starts no process before its first page.
func New(e engine.Engine, options Options) (*Browser, error) {
	if e == nil {
		return nil, errors.New("a browser needs an engine")
	}
	b := &Browser{
		engine: e, quirks: e.Quirks(), options: options, panes: map[int]*Pane{}, profiles: map[string]*profile{},
		hosts: &hosts{local.NewHosts(options.Dial, options.LookupHost), e.Quirks().OwnScheme},
	}
	b.downloadDir = sync.OnceValues(func() (string, error) {
		if options.DownloadDir != "" {
			return filepath.Abs(options.DownloadDir)
		}
		return os.MkdirTemp("", "porthole-downloads-")
	})
	return b, b.loadProfileInfos()
}

// Close closes every pane and profile.
func (b *Browser) Close() {
	b.mu.Lock()
	b.closed = true
	profiles := b.profiles
	b.profiles = map[string]*profile{}
	b.mu.Unlock()
	for _, pane := range b.openPanes() {
		pane.Close()
	}
	for _, profile := range profiles {
		profile.close()
	}
}

func (b *Browser) openPanes() []*Pane {
	b.mu.Lock()
	defer b.mu.Unlock()
	panes := make([]*Pane, 0, len(b.panes))
	for _, pane := range b.panes {
		panes = append(panes, pane)
	}
	return panes
}

// SetAllowedHosts replaces the names that the person has added to the local ones.
func (b *Browser) SetAllowedHosts(names []string) { b.hosts.SetAdded(names) }

// IsLocal reports whether tools may use an address. It may look the name up.
func (b *Browser) IsLocal(address string) bool { return b.hosts.check(address, true) == nil }

// newFile reserves a file among the downloads, under a name that a page may have chosen.
func (b *Browser) newFile(name string) (string, error) {
	dir, err := b.downloadDir()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	name = strings.TrimLeft(filepath.Base(strings.ReplaceAll(name, `\`, "/")), "./")
	extension := text.Cut(filepath.Ext(name), 20)
	stem := text.Cut(strings.TrimSuffix(name, extension), 150)
	if stem == "" {
		stem = "download"
	}
	for n := 1; ; n++ {
		path := filepath.Join(dir, stem+extension)
		if n > 1 {
			path = filepath.Join(dir, fmt.Sprintf("%s (%d)%s", stem, n, extension))
		}
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if err == nil {
			return path, file.Close()
		}
		if !errors.Is(err, os.ErrExist) {
			return "", err
		}
	}
}
