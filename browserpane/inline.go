package browserpane

import (
	"strings"

	"porthole/browserpane/engine"
)

var _ engine.ResponseObserver = (*observer)(nil)

// saveInline has the files that the engine would show, such as a PDF, downloaded until stop is called.
func (p *Pane) saveInline() (stop func()) {
	set := func(on bool) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.savesInline = on
	}
	set(true)
	return func() { set(false) }
}

// A page may come on the way to the file.
func (o *observer) WantsDownload(mime string) (wanted bool) {
	o.update(func(_ *tab, p *Pane) { wanted = p.savesInline && mime != "" && !strings.Contains(mime, "html") })
	return wanted
}
