package afterturn

import (
	"context"
	"strings"

	"porthole/journeys/library"
	"porthole/journeys/replay"
)

func (r *round) replayJourneys(ctx context.Context) {
	if !r.testing || r.blocked {
		return
	}
	lib := library.New(r.options.Dir)
	for _, entry := range lib.List() {
		switch _, err := lib.Plan(entry); {
		case r.halted || ctx.Err() != nil:
			return
		case entry.Disabled():
			r.card.show(Line{State: Note, Text: "Journey disabled: " + entry.Name})
		case err != nil:
			r.fail(Line{Text: "Journey cannot be read: " + entry.Name, Detail: err.Error()}, "A journey cannot be read: "+err.Error())
		default:
			r.replayJourney(ctx, entry)
		}
	}
}

func (r *round) replayJourney(ctx context.Context, entry library.Entry) {
	r.card.show(Line{State: Running, Text: "Replaying " + entry.Name})
	r.options.Errors.Notice()
	first := r.options.Replay(ctx, entry.File)
	result := first
	// A file watcher may have begun a restart only after the servers were seen to be up.
	if (first.Status == replay.Failed || first.NoServer) && !first.Interrupted && ctx.Err() == nil {
		if !r.serversAreUp(ctx) {
			return
		}
		r.card.show(Line{State: Running, Text: "Replaying " + entry.Name + " once more"})
		result = r.options.Replay(ctx, entry.File)
	}
	if ctx.Err() != nil {
		return
	}
	r.wrote = r.wrote || result.Status != replay.Error
	line := Line{State: Warning, Text: result.Headline(), Ms: result.Ms}
	switch {
	case result.Status == replay.Passed && first.Status == replay.Failed:
		line.Text, line.Detail = "Journey is flaky: "+result.Title(), "It passed on the second try. "+first.Failure.Message
	case result.Status == replay.Passed && len(result.Warnings) > 0:
		line.Detail = strings.Join(result.Warnings, "; ")
	case result.Status == replay.Passed && r.stale:
		line.State, line.Aside = Note, "on the server's old code"
	case result.Status == replay.Passed:
		line.State = Passed
	case result.NoServer:
		r.serverIsDown(result.Failure.Message, "")
		return
	case result.Status == replay.Failed:
		causes := r.explain(ctx, result.Causes)
		result.Errors = nil // they include those that the journey allows
		line.Detail, line.Output = result.Failure.Message, strings.Join(result.Details()[1:], "\n")+causes
		r.fail(line, result.Text()+"\nfile: "+entry.File+"\n"+causes, result.Failure.Picture...)
		return
	default:
		line.Detail, line.Ms, r.halted = result.Failure.Message, 0, result.Interrupted
	}
	r.card.show(line)
}
