package store

import "encoding/json"

// AddToInbox keeps a message for a terminal thread's agent.
func (s *Store) AddToInbox(threadID string, message Message) error {
	return s.db.execJSON(message, `INSERT INTO inbox (thread_id, message) VALUES (?, ?)`, threadID)
}

// InboxEntry is a message that waits for a terminal thread's agent.
type InboxEntry struct {
	ID int64
	Message
}

// Inbox returns a thread's waiting messages, oldest first.
func (s *Store) Inbox(threadID string) ([]InboxEntry, error) {
	return queryAll(s.db, func(row scanner) (entry InboxEntry, err error) {
		var data []byte
		if err = row.Scan(&entry.ID, &data); err == nil {
			err = json.Unmarshal(data, &entry.Message)
		}
		return entry, err
	}, `SELECT id, message FROM inbox WHERE thread_id = ? ORDER BY id`, threadID)
}

// KeepInInbox replaces an entry with the part that has not been delivered, and removes it if that is empty.
func (s *Store) KeepInInbox(id int64, rest Message) error {
	if rest.Text != "" || len(rest.Attachments) > 0 {
		return s.db.execJSON(rest, `UPDATE inbox SET message = ?2 WHERE id = ?1`, id)
	}
	_, err := s.db.Exec(`DELETE FROM inbox WHERE id = ?`, id)
	return err
}

// ShellContexts maps each thread that belongs to `porthole browser` to its context's name.
func (s *Store) ShellContexts() (map[string]string, error) {
	names := map[string]string{}
	_, err := queryAll(s.db, func(row scanner) (threadID string, err error) {
		var name string
		err = row.Scan(&threadID, &name)
		names[threadID] = name
		return threadID, err
	}, `SELECT thread_id, name FROM shell_contexts`)
	return names, err
}

// NameShellContext gives a thread to `porthole browser`.
func (s *Store) NameShellContext(threadID, name string) error {
	_, err := s.db.Exec(`INSERT INTO shell_contexts (thread_id, name) VALUES (?, ?)`, threadID, name)
	return err
}
