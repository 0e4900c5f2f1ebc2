package threads

import (
	"encoding/json"
	"fmt"

	"porthole/app/events"
	"porthole/app/store"
)

// EntrySaved carries each entry that is added to a conversation or updated.
var EntrySaved = events.NewTopic[store.Entry]("entry.saved")

// Card is one kind of conversation entry, with a payload of type T. The UI has a component for each kind.
type Card[T any] struct{ kind string }

// NewCard declares a kind of entry. The UI's types are generated from these calls, so the kind must be a literal.
// Payloads are stored: add fields freely, but never rename one.
func NewCard[T any](kind string) Card[T] { return Card[T]{kind} }

// Post appends a card to a thread's conversation and returns its id.
func (c Card[T]) Post(s *Service, threadID string, payload T) (int64, error) {
	if _, err := s.Get(threadID); err != nil {
		return 0, err
	}
	return c.save(s, payload, func(data json.RawMessage) (store.Entry, error) {
		return s.store.AddEntry(threadID, c.kind, data)
	})
}

// Update replaces a card's payload.
func (c Card[T]) Update(s *Service, id int64, payload T) error {
	_, err := c.save(s, payload, func(data json.RawMessage) (store.Entry, error) {
		return s.store.UpdateEntry(id, c.kind, data)
	})
	return err
}

// Read returns the payload of an entry of this kind.
func (c Card[T]) Read(entry store.Entry) (payload T, ok bool) {
	ok = entry.Kind == c.kind && json.Unmarshal(entry.Payload, &payload) == nil
	return payload, ok
}

func (c Card[T]) save(s *Service, payload T, write func(json.RawMessage) (store.Entry, error)) (int64, error) {
	data, err := events.Marshal(payload)
	if err != nil {
		return 0, fmt.Errorf("%s card: %w", c.kind, err)
	}
	entry, err := write(data)
	if err != nil {
		return 0, err
	}
	EntrySaved.Publish(s.bus, entry)
	return entry.ID, nil
}

// Text is the payload of the entries that are only words.
type Text struct {
	Text string `json:"text"`
}

// The plainest entries.
var (
	MessageCard = NewCard[store.Message]("message")
	NoticeCard  = NewCard[Text]("notice")
)

// Notice adds one quiet line to a conversation.
func (s *Service) Notice(threadID, text string) {
	_, err := NoticeCard.Post(s, threadID, Text{text})
	s.report(err)
}

// Entries returns, oldest first, the last entries of a thread that come before the given one (0: the very last).
func (s *Service) Entries(threadID string, before int64, limit int) ([]store.Entry, error) {
	return s.store.Entries(threadID, before, limit)
}
