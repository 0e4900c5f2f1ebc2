package workbenches

import (
	"context"
	"errors"
	"slices"

	"porthole/app/threads"
	"porthole/journeys/library"
	"porthole/journeys/workbench"
)

// A checkout is one folder of journeys, which several threads may share. It is their workbench.Results.
type checkout struct {
	service           *Service
	projectID, folder string
	stopWatching      func()
}

// checkoutOf needs the lock held.
func (s *Service) checkoutOf(thread threads.Thread) *checkout {
	if c := s.checkouts[thread.Folder]; c != nil {
		return c
	}
	c := &checkout{service: s, projectID: thread.ProjectID, folder: thread.Folder, stopWatching: func() {}}
	stop, err := library.New(thread.Folder).Watch(c.changed)
	if logFailure("watch "+thread.Folder, err); err == nil {
		c.stopWatching = stop
	}
	s.checkouts[thread.Folder] = c
	return c
}

// threadsIn needs the lock held.
func (s *Service) threadsIn(c *checkout) []string {
	var ids []string
	for id, b := range s.benches {
		if b.checkout == c {
			ids = append(ids, id)
		}
	}
	return ids
}

func (c *checkout) changed() {
	c.service.mu.Lock()
	ids := c.service.threadsIn(c)
	c.service.mu.Unlock()
	for _, id := range ids {
		ListChanged.Publish(c.service.options.Bus, id)
	}
}

func (c *checkout) Last(file string) (workbench.LastResult, bool) {
	result, found, err := c.service.options.Store.JourneyResult(c.projectID, c.folder, file)
	logFailure("read a result", err)
	return result, found
}

func (c *checkout) Keep(file string, result workbench.LastResult) {
	logFailure("keep a result", c.service.options.Store.SaveJourneyResult(c.projectID, c.folder, file, result))
	c.changed()
}

// List is what the Context tab shows.
type List struct {
	Journeys []workbench.Listed `json:"journeys"`
	Logins   []workbench.Listed `json:"logins"`
	// Approved holds the digests of the journeys whose gates automatic replays may pass.
	Approved []string `json:"approved"`
}

// List returns a thread's journeys and logins.
func (s *Service) List(threadID string) (List, error) {
	b, err := s.bench(threadID)
	if err != nil {
		return List{}, err
	}
	list := List{Journeys: b.Describe(b.Library().List()), Logins: b.Describe(b.Library().Logins())}
	for _, journey := range list.Journeys {
		if len(journey.Gates) > 0 && s.approved(b, journey.Digest) {
			list.Approved = append(list.Approved, journey.Digest)
		}
	}
	return list, nil
}

func (s *Service) approved(b *bench, digest string) bool {
	approved, err := s.options.Store.JourneyApproved(b.checkout.projectID, digest)
	logFailure("read an approval", err)
	return approved
}

// Approve lets automatic replays pass the gates of the journey as the person saw it, or withdraws that.
func (s *Service) Approve(threadID, digest string, approved bool) error {
	b, err := s.bench(threadID)
	if err != nil {
		return err
	}
	defer b.checkout.changed()
	return s.options.Store.ApproveJourney(b.checkout.projectID, digest, approved)
}

// Delete removes a journey or a login, if it is still as the person saw it.
func (s *Service) Delete(ctx context.Context, threadID, file, revision string) error {
	b, err := s.bench(threadID)
	if err != nil {
		return err
	}
	entries := append(b.Library().List(), b.Library().Logins()...)
	i := slices.IndexFunc(entries, func(e library.Entry) bool { return e.File == file })
	if i < 0 {
		return errors.New("That file is no longer there.")
	}
	if err := b.Library().Remove(file, revision); err != nil {
		return err
	}
	if j := entries[i].Journey; j != nil && j.ByHand {
		return b.Secrets().DeleteState(ctx, library.Slug(j.Name))
	}
	return nil
}
