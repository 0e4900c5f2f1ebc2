package browserpane

import (
	"errors"
	"net/http"
	"regexp"

	"porthole/browserpane/history"
	"porthole/browserpane/proxy"
)

// WriteRefused is the Error of a request that RefuseWrites has stopped.
const WriteRefused = "Porthole did not let this write through"

var errWriteRefused = errors.New(WriteRefused)

// RefuseWrites fails every request but GET, HEAD and OPTIONS before it reaches a server, until it is switched off or the
// lease ends. What is sent through an open WebSocket still passes.
func (pg *Page) RefuseWrites(refuse bool) {
	pg.pane.mu.Lock()
	defer pg.pane.mu.Unlock()
	pg.lease.refusesWrites = refuse
}

// The socket by which a dev server reloads its pages has such a path or protocol.
var reloadSocket = regexp.MustCompile(`(?i)[/_-]hmr\b|ng-cli-ws|livereload|\svite-`)

func mayWrite(r *http.Request) bool {
	if r.Header.Get("Upgrade") != "" {
		return !reloadSocket.MatchString(r.URL.Path + " " + r.Header.Get("Sec-Websocket-Protocol"))
	}
	return history.Request{Method: r.Method}.IsWrite()
}

// askingBeforeWrites has a proxy follow PaneOptions.BeforeWrite.
func askingBeforeWrites(o proxy.Options, beforeWrite func() error) proxy.Options {
	asking := o
	asking.Admit = func(tag int, r *http.Request) proxy.Admission {
		admission := o.Admit(tag, r)
		if admission.Refusal == nil && !admission.Mock.Replaces() && (mayWrite(r) || !o.Inspects(r.URL.Hostname())) {
			admission.Refusal = beforeWrite()
		}
		return admission
	}
	asking.Tunnel = beforeWrite
	return asking
}
