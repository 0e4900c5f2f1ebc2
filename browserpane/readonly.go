package browserpane

import "errors"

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
