package replay

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"porthole/browserpane"
	"porthole/journeys"
)

const (
	// firstStreak is how many journeys in a row must write nothing before more are tried side by side.
	firstStreak = 3
	// fewestAhead is how many must be left for another browser to be worth its start.
	fewestAhead = 6
)

const sideBySide = "some journeys ran side by side, or twice, before this; if a GET changes your app's data, pass --jobs 1"

var errWritesAlone = errors.New("a journey that writes runs alone")

// InOrder gives the results of running the jobs one after another. Those that turn out to write nothing run side by side,
// up to workers of them. A write is then stopped before it is sent, and its journey starts again alone, as does one that fails.
func InOrder(ctx context.Context, jobs []Job, workers int, browser *browserpane.Browser, done func(Result)) []Result {
	jobs = slices.Clone(jobs)
	sessions := new(Sessions)
	for i := range jobs {
		jobs[i].Options.Sessions = sessions
	}
	var wrote atomic.Bool
	alone := NewPagePool(browser)
	alone.beforeWrite = func() error { wrote.Store(true); return nil }
	defer alone.Close()
	readers := make([]*reader, workers)
	for i := range readers {
		readers[i] = newReader(browser)
		defer readers[i].pool.Close()
	}

	results := make([]Result, 0, len(jobs))
	add := func(result Result) {
		results = append(results, result)
		done(result)
	}
	reordered := false
	for streak, needed := 0, firstStreak; len(results) < len(jobs); {
		var failed *Failure
		if from := len(results); workers > 1 && streak >= needed && len(jobs)-from >= fewestAhead {
			failed, reordered = readAhead(ctx, jobs[from:], readers, add), true
			// Where writers and readers alternate, the tries would cost more than they save.
			if streak = 0; len(results)-from < fewestAhead {
				needed *= 2
			}
			if len(results) == len(jobs) {
				break
			}
		}
		job := jobs[len(results)]
		wrote.Store(job.Plan.Journey.Start == journeys.StartShared)
		result := Play(ctx, job.Plan, alone.Page, job.Options)
		if failed != nil && result.Status == Passed {
			result.Warnings = append(result.Warnings, "it passed alone, after it had failed beside other journeys: "+failed.Message)
		}
		if reordered && result.Status == Failed {
			result.Warnings = append(result.Warnings, sideBySide)
		}
		if streak++; wrote.Load() || result.Status != Passed {
			streak = 0
		}
		add(result)
	}
	return results
}

// A reader replays journeys in a browser that cannot write.
type reader struct {
	pool *PagePool
	// stop ends the replay under way.
	stop atomic.Pointer[context.CancelCauseFunc]
}

func newReader(browser *browserpane.Browser) *reader {
	r := &reader{pool: NewPagePool(browser)}
	r.pool.beforeWrite = func() error {
		(*r.stop.Load())(errWritesAlone)
		return errWritesAlone
	}
	return r
}

// play returns nil for a journey that may write, or that was stopped.
func (r *reader) play(ctx context.Context, job Job) *Result {
	if job.Plan.Journey.Start == journeys.StartShared {
		return nil
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r.stop.Store(&stop)
	result := Play(ctx, job.Plan, r.pool.Page, job.Options)
	if ctx.Err() != nil {
		return nil
	}
	return &result
}

// readAhead passes on results in order, up to the first job that writes or does not pass. It returns that one's failure, if any.
func readAhead(ctx context.Context, jobs []Job, readers []*reader, passed func(Result)) *Failure {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make([]chan *Result, len(jobs))
	for i := range ended {
		ended[i] = make(chan *Result, 1)
	}
	var taken atomic.Int64
	var halted atomic.Bool
	for _, r := range readers {
		running.Go(func() {
			for !halted.Load() {
				i := int(taken.Add(1)) - 1
				if i >= len(jobs) {
					return
				}
				result := r.play(ctx, jobs[i])
				if result == nil || result.Status != Passed {
					halted.Store(true)
				}
				ended[i] <- result
			}
		})
	}
	for _, end := range ended {
		result := <-end
		if result == nil {
			return nil
		}
		if result.Status != Passed {
			return result.Failure
		}
		passed(*result)
	}
	return nil
}
