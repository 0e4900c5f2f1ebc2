package store

import (
	"encoding/json"
	"maps"
	"slices"
)

// AddToInbox keeps a message for a terminal thread's agent.
func (s *Store) AddToInbox(threadID string, message Message) error {
	return s.db.execJSON(message, `INSERT INTO inbox (thread_id, message) VALUES (?, ?)`, threadID)
}

// TakeInbox removes and returns a thread's waiting messages, oldest first.
func (s *Store) TakeInbox(threadID string) ([]Message, error) {
	byID := map[int64]Message{} // RETURNING promises no order
	_, err := queryAll(s.db, func(row scanner) (id int64, err error) {
		var data []byte
		var message Message
		if err = row.Scan(&id, &data); err == nil {
			err = json.Unmarshal(data, &message)
		}
		byID[id] = message
		return id, err
	}, `DELETE FROM inbox WHERE thread_id = ? RETURNING id, message`, threadID)
	var messages []Message
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		messages = append(messages, byID[id])
	}
	return messages, err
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
