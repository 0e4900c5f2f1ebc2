package workspace

import (
	"context"
	"errors"
	"slices"

	"porthole/app/events"
	"porthole/journeys/library"
	"porthole/journeys/workbench"
)

// These events carry the thread's id.
var (
	// ListChanged is published when the thread's journeys, or their results, have changed.
	ListChanged = events.NewTopic[string]("journeys.listChanged")
	// DraftChanged has a topic of its own, since a draft can be long and a replay reports each of its steps.
	DraftChanged = events.NewTopic[string]("journeys.draftChanged")
	// JourneysChanged is published when the thread's workbench.State has changed.
	JourneysChanged = events.NewTopic[string]("journeys.changed")
)

// List is what the Journeys tab shows.
type List struct {
	Journeys []workbench.Listed `json:"journeys"`
	Logins   []workbench.Listed `json:"logins"`
	// Approved holds the digests of the journeys whose gates automatic replays may pass.
	Approved []string `json:"approved"`
}

// List returns the thread's journeys and logins.
func (t *Thread) List() List {
	list := List{Journeys: t.Journeys.Describe(t.Journeys.Library().List()), Logins: t.Journeys.Describe(t.Journeys.Library().Logins())}
	for _, journey := range list.Journeys {
		if len(journey.Gates) > 0 && t.approved(journey.Digest) {
			list.Approved = append(list.Approved, journey.Digest)
		}
	}
	return list
}

func (t *Thread) approved(digest string) bool {
	approved, err := t.shared.options.Store.JourneyApproved(t.ProjectID, digest)
	logFailure("read an approval", err)
	return approved
}

// Approve lets automatic replays pass the gates of the journey as the person saw it, or withdraws that.
func (t *Thread) Approve(digest string, approved bool) error {
	defer t.checkout.journeysChanged()
	return t.shared.options.Store.ApproveJourney(t.ProjectID, digest, approved)
}

// DeleteJourney removes a journey or a login, if it is still as the person saw it.
func (t *Thread) DeleteJourney(ctx context.Context, file, revision string) error {
	entries := append(t.Journeys.Library().List(), t.Journeys.Library().Logins()...)
	i := slices.IndexFunc(entries, func(e library.Entry) bool { return e.File == file })
	if i < 0 {
		return errors.New("That file is no longer there.")
	}
	if err := t.Journeys.Library().Remove(file, revision); err != nil {
		return err
	}
	if j := entries[i].Journey; j != nil && j.ByHand {
		return t.Journeys.Secrets().DeleteState(ctx, library.Slug(j.Name))
	}
	return nil
}
