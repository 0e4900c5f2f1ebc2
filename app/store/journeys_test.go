package store

import (
	"database/sql"
	"reflect"
	"testing"

	"porthole/app/project/projecttest"
	"porthole/journeys"
	"porthole/journeys/draft"
)

func TestFirstReleasesDraftOpensAndFollowsItsEdits(t *testing.T) {
	dir, path := firstRelease(t)
	old, err := sql.Open("sqlite", path)
	projecttest.Must(t, err)
	_, err = old.Exec(`INSERT OR REPLACE INTO journey_drafts SELECT id, '{"items": [{"step": {"action": "back"}}, {"step": {"action": "reload"}}], "lost": 3}' FROM threads`)
	projecttest.Must(t, err)
	projecttest.Must(t, old.Close())

	s := mustOpen(t, dir)
	threads, err := s.Threads()
	projecttest.Must(t, err)
	with := func(lost int, actions ...journeys.Action) draft.Draft {
		d := draft.Draft{Lost: lost}
		for _, action := range actions {
			d.Items = append(d.Items, draft.Item{Step: journeys.Step{Action: action}})
		}
		return d
	}
	stored := with(3, journeys.Back, journeys.Reload)
	for _, next := range []draft.Draft{
		with(3, journeys.Back, journeys.Reload, journeys.Forward), with(4, journeys.Reload, journeys.Forward, journeys.Back),
		with(4, journeys.Back, journeys.Forward), with(0, journeys.Reload), with(0), with(0),
	} {
		if got, err := s.JourneyDraft(threads[0].ID); err != nil || !reflect.DeepEqual(got, stored) {
			t.Fatalf("got %+v, %v; want %+v", got, err, stored)
		}
		projecttest.Must(t, s.SaveJourneyDraft(threads[0].ID, stored, next))
		stored = next
	}
}
