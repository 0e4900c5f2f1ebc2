package replay_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"porthole/browserpane/browsertest"
	"porthole/journeys/replay"
)

func TestJourneysRunSideBySideOnlyWhileTheyWriteNothing(t *testing.T) {
	t.Parallel()
	var count atomic.Int32
	var meeting sync.WaitGroup
	meeting.Add(2)
	mux := http.NewServeMux()
	mux.HandleFunc("POST /add", func(http.ResponseWriter, *http.Request) { count.Add(1) })
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("meet") {
			meeting.Done()
			meeting.Wait()
		}
		fmt.Fprintf(w, `<!doctype html><p>Count %d</p><button onclick="fetch('/add', {method: 'POST'})">Add</button>`, count.Load())
	})
	f := setUp(t)
	f.options.Base = browsertest.ServeHandler(t, mux)
	sees := func(path string, n int) []string {
		return []string{`{"action": "open", "url": "` + path + `"}`, fmt.Sprintf(`{"action": "expect", "text": "Count %d", "timeout": 1000}`, n)}
	}
	var jobs []replay.Job
	for i, steps := range [][]string{
		sees("/", 0), sees("/", 0), sees("/", 0),
		// Neither of these can end before the other has begun.
		sees("/?meet", 0), sees("/?meet", 0),
		append(sees("/", 0), click("Add")),
		sees("/", 1), sees("/", 2), sees("/", 1),
	} {
		plan, err := f.Plan(f.Journey(fmt.Sprint(i), steps...))
		if err != nil {
			t.Fatal(err)
		}
		jobs = append(jobs, replay.Job{Plan: plan, Options: f.options})
	}

	var told, got []string
	say := func(r replay.Result) string {
		return fmt.Sprintf("%s %s%.30s", r.Name, r.Status, strings.Join(r.Warnings, ""))
	}
	for _, result := range replay.InOrder(t.Context(), jobs, 2, browsertest.New(t), func(r replay.Result) { told = append(told, say(r)) }) {
		got = append(got, say(result))
	}
	want := []string{"0 passed", "1 passed", "2 passed", "3 passed", "4 passed", "5 passed", "6 passed", "7 failed" + "some journeys ran side by side", "8 passed"}
	if !slices.Equal(got, want) || !slices.Equal(told, want) || count.Load() != 1 {
		t.Errorf("got %q, was told %q, and the server had %d writes", got, told, count.Load())
	}
}
