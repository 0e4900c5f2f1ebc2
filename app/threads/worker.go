package threads

import (
	"strings"
	"time"

	"porthole/app/events"
	"porthole/app/store"
)

// startWorker makes sure that a goroutine is working through the thread's queue, after first if that is not nil.
// The caller holds the lock.
func (s *Service) startWorker(l *liveThread, first func()) {
	if l.worker != nil || l.ctx.Err() != nil || l.saved.Kind != store.Chat {
		return
	}
	done := make(chan struct{})
	l.worker = done
	id := l.saved.ID
	s.workers.Go(func() {
		defer close(done)
		if first != nil {
			first()
		}
		var last *Turn
		for turn := s.nextTurn(id); turn != nil; turn = s.nextTurn(id) {
			s.runHooks(turn.ctx, turn, s.currentHooks().turnStart)
			s.EndTurn(turn.ctx, turn, s.converse(turn))
			last = turn
		}
		if last != nil && last.Outcome == Completed {
			s.callPerson(id, "The agent has finished.")
		}
	})
}

// nextTurn moves the first queued message into the conversation. When there is none, it retires the worker.
func (s *Service) nextTurn(threadID string) *Turn {
	var turn *Turn
	var draft store.Draft
	var entry store.Entry
	var failure error
	s.report(s.change(threadID, func(l *liveThread) error {
		draft, failure = s.store.Draft(threadID)
		if failure == nil && len(draft.Queue) > 0 && !l.held && l.ctx.Err() == nil {
			message := draft.Queue[0]
			draft.Queue = draft.Queue[1:]
			draft.Revision++
			if entry, failure = s.beginStoredTurn(l, draft, message); failure == nil {
				turn = s.newTurn(l, message)
				turn.entryID, l.turn = entry.ID, turn
				return nil
			}
		}
		l.worker = nil
		return nil
	}))
	s.report(failure)
	if turn != nil {
		EntrySaved.Publish(s.bus, entry)
		DraftChanged.Publish(s.bus, DraftChange{threadID, draft})
	}
	return turn
}

func (s *Service) beginStoredTurn(l *liveThread, draft store.Draft, message Message) (store.Entry, error) {
	next := l.saved
	next.ActiveAt = time.Now().UnixMilli()
	if next.Title == UntitledThread {
		next.Title = titleFor(message)
	}
	payload, err := events.Marshal(message)
	if err == nil {
		err = s.store.SaveThread(next)
	}
	if err != nil {
		return store.Entry{}, err
	}
	entry, err := s.store.BeginTurn(next.ID, draft, MessageCard.kind, payload)
	next.InTurn = err == nil
	l.saved = next
	return entry, err
}

const maxTitleRunes = 48

func titleFor(message Message) string {
	line, _, _ := strings.Cut(message.Text, "\n")
	if line == "" && len(message.Attachments) > 0 {
		line = message.Attachments[0].Label
	}
	title := []rune(strings.Join(strings.Fields(line), " "))
	if len(title) <= maxTitleRunes {
		return string(title)
	}
	cut := string(title[:maxTitleRunes])
	if space := strings.LastIndexByte(cut, ' '); space > len(cut)/2 {
		cut = cut[:space]
	}
	return cut + "…"
}
