package store

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Entry is one item of a conversation: a message, a tool call or a card. Its kind says what the payload holds.
type Entry struct {
	ID       int64           `json:"id"`
	ThreadID string          `json:"threadId"`
	Kind     string          `json:"kind"`
	Payload  json.RawMessage `json:"payload"`
	// Revision rises with each update, so that a reader can tell the later of two copies.
	Revision int `json:"revision"`
	// CreatedAt is in Unix milliseconds.
	CreatedAt int64 `json:"createdAt"`
}

const entryColumns = `id, thread_id, kind, payload, revision, created_at`

const insertEntry = `INSERT INTO entries (thread_id, kind, payload, created_at) VALUES (?, ?, ?, ?)
	RETURNING ` + entryColumns

func scanEntry(row scanner) (Entry, error) {
	var e Entry
	err := row.Scan(&e.ID, &e.ThreadID, &e.Kind, (*[]byte)(&e.Payload), &e.Revision, &e.CreatedAt)
	return e, notFound("entry", err)
}

// AddEntry appends to a thread's conversation.
func (s *Store) AddEntry(threadID, kind string, payload json.RawMessage) (Entry, error) {
	return scanEntry(s.db.QueryRow(insertEntry, threadID, kind, string(payload), time.Now().UnixMilli()))
}

// UpdateEntry replaces an entry's payload.
func (s *Store) UpdateEntry(id int64, kind string, payload json.RawMessage) (Entry, error) {
	return scanEntry(s.db.QueryRow(`UPDATE entries SET payload = ?, revision = revision + 1 WHERE id = ? AND kind = ?
		RETURNING `+entryColumns, string(payload), id, kind))
}

// Entry returns one entry.
func (s *Store) Entry(id int64) (Entry, error) {
	return scanEntry(s.db.QueryRow(`SELECT `+entryColumns+` FROM entries WHERE id = ?`, id))
}

// LastEntry returns a thread's latest entry of one kind.
func (s *Store) LastEntry(threadID, kind string) (Entry, error) {
	return scanEntry(s.db.QueryRow(`SELECT `+entryColumns+` FROM entries WHERE thread_id = ? AND kind = ?
		ORDER BY id DESC LIMIT 1`, threadID, kind))
}

// Entries returns, oldest first, the last entries of a thread that come before the given one (0: the very last).
func (s *Store) Entries(threadID string, before int64, limit int) ([]Entry, error) {
	if before == 0 {
		before = 1 << 62
	}
	entries, err := queryAll(s.db, scanEntry, `SELECT `+entryColumns+` FROM entries
		WHERE thread_id = ? AND id < ? ORDER BY id DESC LIMIT ?`, threadID, before, limit)
	slices.Reverse(entries)
	return entries, err
}

// ThreadsMentioning lists the threads in which the person or the agent wrote text, in any letter case.
func (s *Store) ThreadsMentioning(text string) ([]string, error) {
	// LIKE folds only ASCII, so each letter becomes a class of its two cases.
	var pattern strings.Builder
	for _, r := range text {
		if letter := string(r); letter == "]" || letter == "^" {
			pattern.WriteString(letter)
		} else {
			pattern.WriteString("[" + strings.ToLower(letter) + strings.ToUpper(letter) + "]")
		}
	}
	return queryAll(s.db, scanOne[string], `SELECT DISTINCT thread_id FROM entries
		WHERE kind IN ('message', 'reply') AND payload ->> 'text' GLOB ?`, "*"+pattern.String()+"*")
}
