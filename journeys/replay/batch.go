package replay

import (
	"context"
	"sync"

	"porthole/journeys"
	"porthole/journeys/library"
)

// A Job is one replay of a batch. Its Options.Sessions is set by Batch.
type Job struct {
	Plan    *library.Plan
	Options Options
}

// Batch runs every job, up to workers of them side by side, and returns their results in order.
// done is called, by one goroutine at a time, as each ends.
func Batch(ctx context.Context, jobs []Job, workers int, pages PageSource, done func(Result)) []Result {
	// Journeys that share storage would trip over each other, so they form one task.
	var tasks [][]int
	var sharing []int
	for i, job := range jobs {
		if job.Plan.Journey.Start == journeys.StartShared && workers > 1 {
			sharing = append(sharing, i)
		} else {
			tasks = append(tasks, []int{i})
		}
	}
	queue := make(chan []int, len(tasks)+1)
	for _, task := range append([][]int{sharing}, tasks...) {
		queue <- task
	}
	close(queue)

	results := make([]Result, len(jobs))
	var reporting sync.Mutex
	var running sync.WaitGroup
	for range min(workers, len(jobs)) {
		running.Go(func() {
			// A session is not shared between workers: one journey may sign out, or fill its cart.
			sessions := new(Sessions)
			for task := range queue {
				for _, i := range task {
					options := jobs[i].Options
					options.Sessions = sessions
					results[i] = Play(ctx, jobs[i].Plan, pages, options)
					reporting.Lock()
					done(results[i])
					reporting.Unlock()
				}
			}
		})
	}
	running.Wait()
	return results
}
