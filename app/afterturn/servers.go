package afterturn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/journeys/library"
)

// runningSites lists the servers that a turn should leave running: the app's, and those of its journeys.
func (r *Runner) runningSites(ctx context.Context) []devserver.Running {
	origins := []string{""}
	for _, entry := range library.New(r.options.Dir).List() {
		if entry.Journey != nil && !slices.Contains(origins, entry.Journey.Origin) {
			origins = append(origins, entry.Journey.Origin)
		}
	}
	var sites []string
	for _, origin := range origins {
		if site := r.options.Base(ctx, origin); site != "" {
			sites = append(sites, site)
		} else if devserver.SiteCheck(r.options.Dir)(ctx, origin) == nil {
			sites = append(sites, origin)
		}
	}
	return devserver.Listening(r.options.Dir, sites...)
}

func (r *round) awaitServers(ctx context.Context) {
	if r.halted || ctx.Err() != nil || len(r.memory.owed) == 0 && (!r.changed || r.blocked) {
		return
	}
	r.card.show(Line{State: Running, Text: "Waiting for the servers"})
	if start := r.options.StartServers; start != nil {
		if err := start(ctx); err != nil {
			r.card.show(Line{State: Warning, Text: "The project's servers were not started", Detail: err.Error()})
			r.card.show(Line{State: Running, Text: "Waiting for the servers"})
		}
	}
	stale := r.options.Servers.Freshen(ctx, r.options.Dir, r.files)
	if !r.serversAreUp(ctx) {
		return
	}
	for _, server := range stale {
		r.stale = true
		r.card.show(Line{
			State: Warning, Text: fmt.Sprintf("The server at %s has not restarted since %s changed", server.URL, some(server.Files)),
			Detail: r.options.Redact(fmt.Sprintf("It still runs the old code, so that change is not tested. Restart it: %s", server.Command)),
		})
	}
}

func some(names []string) string {
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// serversAreUp waits for servers that are restarting, and reports one that stays down.
func (r *round) serversAreUp(ctx context.Context) bool {
	r.card.show(Line{State: Running, Text: "Waiting for the servers"})
	err := r.options.Servers.Settle(ctx, r.options.Dir)
	if r.memory.sites != nil {
		for _, site := range r.memory.sites() {
			if err == nil {
				err = r.options.Servers.AwaitReturn(ctx, site)
			}
		}
	}
	down, isDown := errors.AsType[*devserver.DownError](err)
	switch {
	case err == nil:
		r.card.drop()
	case isDown && r.changed && !down.Untrusted:
		r.serverCrashed(down)
	case isDown:
		r.serverIsDown("The server "+down.Name+" "+down.Reason, down.Output)
	}
	return err == nil
}

// serverCrashed reports a server that went down with the turn's edits, which is the agent's to fix.
func (r *round) serverCrashed(down *devserver.DownError) {
	r.halted = true
	line := Line{Text: "A server is down after this turn", Detail: r.options.Redact("The server " + down.Name + " " + down.Reason), Output: r.options.Redact(down.Output)}
	output := "Its output:\n" + line.Output
	if line.Output == "" {
		output = "Porthole cannot read its output. Run its command to see why it stops. (Servers that Porthole starts, and " +
			`files under "logs" in ` + project.ConfigFile + ", are read.)"
	}
	r.fail(line, line.Detail+", so nothing could be replayed.\n"+output)
}

// serverIsDown reports one that is for the person to see to.
func (r *round) serverIsDown(detail, output string) {
	r.halted = true
	r.card.show(Line{State: Warning, Text: "Nothing more was replayed: a server is down", Detail: detail, Output: r.options.Redact(output)})
}
