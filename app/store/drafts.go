package store

import (
	"encoding/json"
	"time"
)

// Attachment is something that goes with a message: a picked element, errors, a request, an image.
type Attachment struct {
	ID string `json:"id"`
	// Kind chooses the chip's icon: element, error, request, image or file.
	Kind   string `json:"kind"`
	Label  string `json:"label"`
	Detail string `json:"detail,omitempty"`
	// Text is what the agent reads.
	Text string `json:"text,omitempty"`
	// Pictures are names given by SavePicture.
	Pictures []string `json:"pictures,omitempty"`
	// Option is a tick box on the chip.
	Option *AttachmentOption `json:"option,omitempty"`
	// Data belongs to whoever attached it, and is not sent to the agent.
	Data json.RawMessage `json:"data,omitempty"`
}

// AttachmentOption is something that the person can switch off before sending.
type AttachmentOption struct {
	Label   string `json:"label"`
	Checked bool   `json:"checked"`
}

// Message is what an agent is sent.
type Message struct {
	ID          string       `json:"id,omitempty"`
	Text        string       `json:"text"`
	Attachments []Attachment `json:"attachments,omitempty"`
	// Automatic marks a message that Porthole wrote, such as a failure going back to the agent.
	Automatic bool `json:"automatic,omitempty"`
}

// Draft is everything in a thread that has not reached the agent yet.
type Draft struct {
	Text        string       `json:"text"`
	Attachments []Attachment `json:"attachments"`
	Queue       []Message    `json:"queue"`
	// Revision rises with each change, so that a reader can tell the later of two copies.
	Revision int `json:"revision"`
}

// Draft returns a thread's draft, which is empty if none was saved.
func (s *Store) Draft(threadID string) (draft Draft, err error) {
	_, err = scanJSON(s.db.QueryRow(`SELECT draft FROM drafts WHERE thread_id = ?`, threadID), &draft)
	return draft, err
}

const saveDraft = `INSERT OR REPLACE INTO drafts (thread_id, draft) VALUES (?, ?)`

// SaveDraft replaces a thread's draft.
func (s *Store) SaveDraft(threadID string, draft Draft) error {
	return s.db.execJSON(draft, saveDraft, threadID)
}

// BeginTurn saves the draft that a message has left, adds the message's entry and marks the thread as in a turn, all or
// nothing, so that a crash neither loses the message nor doubles it.
func (s *Store) BeginTurn(threadID string, draft Draft, kind string, payload json.RawMessage) (_ Entry, err error) {
	defer func() { err = plainly(err) }()
	data, err := json.Marshal(draft)
	if err != nil {
		return Entry{}, err
	}
	tx, err := s.db.Begin()
	if err != nil {
		return Entry{}, err
	}
	defer tx.Rollback() //nolint:errcheck // it fails only after Commit
	if _, err := tx.Exec(saveDraft, threadID, string(data)); err != nil {
		return Entry{}, err
	}
	if _, err := tx.Exec(`UPDATE threads SET in_turn = 1 WHERE id = ?`, threadID); err != nil {
		return Entry{}, err
	}
	entry, err := scanEntry(tx.QueryRow(insertEntry, threadID, kind, string(payload), time.Now().UnixMilli()))
	if err != nil {
		return Entry{}, err
	}
	return entry, tx.Commit()
}
