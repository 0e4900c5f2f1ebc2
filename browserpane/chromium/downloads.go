package chromium

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/browser"
	js "github.com/chromedp/cdproto/runtime"

	"porthole/browserpane/engine"
)

// A download is saved among the browser's own files, and moved when it is whole.
type download struct {
	engine.Download
	observer engine.Observer
}

func (e *Engine) downloadDir() string { return filepath.Join(e.program.dir, "downloads") }

func (e *Engine) downloadBegan(began browser.EventDownloadWillBegin) {
	v := e.frames[began.FrameID]
	if v == nil {
		return // it goes when the browser does
	}
	d, err := &download{engine.Download{URL: began.URL}, v.options.Observer}, errors.New("this profile takes no downloads")
	if choose := v.session.options.DownloadPath; choose != nil {
		d.Path, err = choose(began.SuggestedFilename)
	}
	if err != nil {
		tell(e.browser(), browser.CancelDownload, browser.CancelDownloadParams{GUID: began.GUID, BrowserContextID: v.session.id})
		d.observer.Downloaded(engine.Download{URL: began.URL, Done: true, Error: err.Error()})
		return
	}
	e.downloads[began.GUID] = d
	d.observer.Downloaded(d.Download)
}

func (e *Engine) downloadChanged(progress browser.EventDownloadProgress) {
	d := e.downloads[progress.GUID]
	if d == nil || progress.State == browser.DownloadProgressStateInProgress {
		return
	}
	delete(e.downloads, progress.GUID)
	go func() {
		err := errors.New("it broke off")
		if progress.State == browser.DownloadProgressStateCompleted {
			err = move(filepath.Join(e.downloadDir(), progress.GUID), d.Path)
		}
		if d.Done = true; err != nil {
			d.Error = err.Error()
		}
		e.conn.post(func() { d.observer.Downloaded(d.Download) })
	}()
}

// move copies, since the two may be on different disks.
func move(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer os.Remove(from)
	defer source.Close()
	destination, err := os.OpenFile(to, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(destination, source)
	return errors.Join(err, destination.Close())
}

// savesBlob downloads a file that the page has made and would open, if the observer wants that. It makes no request
// that could be turned into a download.
func (v *view) savesBlob(address string) bool {
	observer, chooses := v.options.Observer.(engine.ResponseObserver)
	if !chooses || !strings.HasPrefix(address, "blob:") || !observer.WantsDownload("application/octet-stream") {
		return false
	}
	const save = `Object.assign(document.createElement("a"), {href: arg, download: ""}).click()`
	askDocument(v, js.CallFunctionOn, v.function(save, address), func(js.CallFunctionOnResult, error) {})
	return true
}
