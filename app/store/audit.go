package store

// AuditEntry is one call that an agent made to the gateway.
type AuditEntry struct {
	ID       int64  `json:"id"`
	ThreadID string `json:"threadId"`
	// At is in Unix milliseconds.
	At      int64  `json:"at"`
	Millis  int64  `json:"ms"`
	Tool    string `json:"tool"`
	Summary string `json:"summary"`
	Verdict string `json:"verdict"`
	Error   string `json:"error"`
}

// AddAuditEntry stores an entry and returns it with its id.
func (s *Store) AddAuditEntry(e AuditEntry) (AuditEntry, error) {
	err := s.db.QueryRow(`INSERT INTO audit (thread_id, at, ms, tool, summary, verdict, error) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		e.ThreadID, e.At, e.Millis, e.Tool, e.Summary, e.Verdict, e.Error).Scan(&e.ID)
	return e, err
}

// Audit returns a thread's latest entries, newest first.
func (s *Store) Audit(threadID string, limit int) ([]AuditEntry, error) {
	return queryAll(s.db, func(row scanner) (AuditEntry, error) {
		e := AuditEntry{ThreadID: threadID}
		err := row.Scan(&e.ID, &e.At, &e.Millis, &e.Tool, &e.Summary, &e.Verdict, &e.Error)
		return e, err
	}, `SELECT id, at, ms, tool, summary, verdict, error FROM audit WHERE thread_id = ? ORDER BY id DESC LIMIT ?`, threadID, limit)
}
