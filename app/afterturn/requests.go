package afterturn

import (
	"context"
	"slices"
	"time"

	"porthole/app/afterturn/resend"
	"porthole/app/errors/server"
	"porthole/internal/local"
)

// mostResends bounds how many turns a request that keeps failing follows.
const mostResends = 5

// An owedRequest went to the agent as an error, and is to be sent again.
type owedRequest struct {
	server.Reference
	sent int
}

// Resend has the requests sent again after the turn.
func (r *Runner) Resend(requests []server.Reference) {
	r.remember(func(m *memory) {
		for _, ref := range requests {
			if !slices.ContainsFunc(m.owed, func(o owedRequest) bool { return o.Reference == ref }) {
				m.owed = append(m.owed, owedRequest{Reference: ref})
			}
		}
	})
}

// resendRequests leaves a request owed until it has had a verdict, and while it still fails.
func (r *round) resendRequests(ctx context.Context) {
	for _, owed := range r.memory.owed {
		if r.halted || ctx.Err() != nil {
			return
		}
		again := r.resend(ctx, owed.Reference)
		r.remember(func(m *memory) {
			i := slices.Index(m.owed, owed)
			if i < 0 || r.halted || ctx.Err() != nil {
				return
			}
			if m.owed[i].sent++; !again || m.owed[i].sent == mostResends {
				m.owed = slices.Delete(m.owed, i, i+1)
			}
		})
	}
}

func (r *round) resend(ctx context.Context, ref server.Reference) (stillFailing bool) {
	failed, kept := r.options.Errors.Request(ref)
	if !kept {
		r.card.show(Line{State: Warning, Code: ref.Request, Rest: ": could not verify", Detail: "The request is no longer kept. It is held only in memory. Try it again in the page."})
		return false
	}
	r.card.show(Line{State: Running, Text: "Replaying ", Code: ref.Request})
	var result resend.Result
	err := r.options.SameData(ctx, local.Origin(failed.URL), func(ctx context.Context) error {
		r.options.Errors.Notice()
		// A server goes on with a request that is cut off, and would then write after the restore.
		sending, release := lingering(ctx)
		defer release()
		result = resend.Send(sending, failed, r.options.Session(ctx))
		return context.Cause(ctx)
	})
	if ctx.Err() != nil {
		return true
	}
	if err != nil {
		r.halted = true
		r.card.show(Line{State: Warning, Code: ref.Request, Rest: ": could not verify", Detail: err.Error(), Aside: "kept for the next turn"})
		return true
	}
	r.wrote = r.wrote || failed.Method != "GET"
	line := Line{State: Passed, Text: "Replayed ", Code: ref.Request, Rest: ": " + result.String()}
	switch result.Verdict {
	case resend.StillFailing:
		line.Output = r.options.Errors.Explain(ctx, result.Now)
		r.fail(line, line.Text+line.Code+line.Rest+"\n"+line.Output)
		return true
	case resend.Unverified:
		line.State, line.Detail = Warning, r.options.Redact(result.Reason)
	}
	r.card.show(line)
	return false
}

// lingering returns a context that outlasts ctx by a few seconds.
func lingering(ctx context.Context) (context.Context, func()) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(3*time.Second, cancel) })
	return longer, func() { stop(); cancel() }
}
