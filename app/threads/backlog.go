package threads

import (
	"errors"
	"slices"
	"time"

	"porthole/app/store"
)

const retryInterval = time.Second

// unwritten is the latest state of a card that the disk has had no room for.
type unwritten struct {
	id    *int64
	write func() error
}

// keep posts a card the first time, and updates it after that. On a full disk it waits its turn in the backlog,
// so id must go on naming that card.
func keep[T any](t *transcript, card Card[T], id *int64, payload T) {
	next := unwritten{id, func() (err error) {
		if *id != 0 {
			return card.Update(t.service, *id, payload)
		}
		*id, err = card.Post(t.service, t.threadID, payload)
		return err
	}}
	if i := slices.IndexFunc(t.backlog, func(u unwritten) bool { return u.id == id }); i >= 0 {
		t.backlog[i] = next
	} else if t.backlog = append(t.backlog, next); len(t.backlog) == 1 {
		t.service.report(t.writeBacklog())
	}
}

// writeBacklog writes in order. If the disk is full, it returns that error and tries again later.
func (t *transcript) writeBacklog() error {
	for ; len(t.backlog) > 0; t.backlog = t.backlog[1:] {
		err := t.backlog[0].write()
		if errors.Is(err, store.ErrFull) {
			time.AfterFunc(retryInterval, func() {
				t.mu.Lock()
				defer t.mu.Unlock()
				_ = t.writeBacklog() // the person has been told
			})
			return err
		}
		t.service.report(err)
	}
	return nil
}
