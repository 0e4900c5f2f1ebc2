package turn

import (
	"context"
	"errors"
	"time"

	"porthole/app/devserver"
	"porthole/app/threads"
	"porthole/journeys/library"
)

// restartLimit is how long a server that Porthole did not start may take to come back.
const restartLimit = 30 * time.Second

func (r *Runner) runningSites(ctx context.Context, thread threads.Thread) []string {
	return devserver.Listening(thread.Folder, r.options.Base(ctx, thread.ID))
}

func (r *round) hasJourneys() bool {
	return r.testing && !r.blocked && len(library.New(r.thread.Folder).List()) > 0
}

func (r *round) awaitServers(ctx context.Context) {
	if !r.halted && ctx.Err() == nil && (len(r.memory.owed) > 0 || r.hasJourneys()) {
		r.serversAreUp(ctx)
	}
}

// serversAreUp waits for servers that are restarting. One that stays down is for the person to see to.
func (r *round) serversAreUp(ctx context.Context) bool {
	r.card.show(Line{State: Running, Text: "Waiting for the servers"})
	err := r.options.Servers.Settle(ctx, r.thread.Folder)
	if r.memory.sites != nil {
		for _, site := range r.memory.sites() {
			if err == nil {
				err = devserver.Await(ctx, site, restartLimit)
			}
		}
	}
	if down, ok := errors.AsType[*devserver.DownError](err); ok {
		r.serverIsDown("The server "+down.Name+" "+down.Reason, down.Output)
	} else if err == nil {
		r.card.drop()
	}
	return err == nil
}

func (r *round) serverIsDown(detail, output string) {
	r.halted = true
	r.card.show(Line{State: Warning, Text: "Nothing more was replayed: a server is down", Detail: detail, Output: r.options.Redact(output)})
}
