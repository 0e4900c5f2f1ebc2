package store

import (
	"cmp"
	"encoding/json"
	"reflect"

	"porthole/journeys/draft"
	"porthole/journeys/workbench"
)

// JourneyDraft returns the steps recorded in a thread.
func (s *Store) JourneyDraft(threadID string) (d draft.Draft, err error) {
	if _, err = scanJSON(s.db.QueryRow(`SELECT draft FROM journey_drafts WHERE thread_id = ?`, threadID), &d); err != nil {
		return d, err
	}
	d.Items, err = queryAll(s.db, func(row scanner) (item draft.Item, err error) {
		_, err = scanJSON(row, &item)
		return item, err
	}, `SELECT item FROM journey_draft_steps WHERE thread_id = ? ORDER BY position`, threadID)
	return d, err
}

// SaveJourneyDraft replaces the steps recorded in a thread. It writes only those that differ from the stored draft.
func (s *Store) SaveJourneyDraft(threadID string, stored, d draft.Draft) (err error) {
	defer func() { err = plainly(err) }()
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails only after Commit
	put := func(value any, query string, args ...any) {
		data, encodingErr := json.Marshal(value)
		if err = cmp.Or(err, encodingErr); err == nil {
			_, err = tx.Exec(query, append(args, string(data))...)
		}
	}
	// Positions count the steps that were lost too, so that dropping the oldest moves no other.
	for i := range d.Items {
		was := i + d.Lost - stored.Lost
		if was < 0 || was >= len(stored.Items) || !reflect.DeepEqual(&stored.Items[was], &d.Items[i]) {
			put(d.Items[i], `INSERT OR REPLACE INTO journey_draft_steps (thread_id, position, item) VALUES (?, ?, ?)`, threadID, d.Lost+i)
		}
	}
	last := d.Lost + len(d.Items) - 1
	d.Items = nil
	put(d, `INSERT OR REPLACE INTO journey_drafts (thread_id, draft) VALUES (?, ?)`, threadID)
	if err == nil {
		_, err = tx.Exec(`DELETE FROM journey_draft_steps WHERE thread_id = ? AND position NOT BETWEEN ? AND ?`, threadID, d.Lost, last)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

// JourneyResult returns the last result of a journey in one of a project's checkouts.
func (s *Store) JourneyResult(projectID, folder, file string) (result workbench.LastResult, found bool, err error) {
	const query = `SELECT result FROM journey_results WHERE project_id = ? AND folder = ? AND file = ?`
	found, err = scanJSON(s.db.QueryRow(query, projectID, folder, file), &result)
	return result, found, err
}

// SaveJourneyResult replaces the last result of a journey.
func (s *Store) SaveJourneyResult(projectID, folder, file string, result workbench.LastResult) error {
	const query = `INSERT OR REPLACE INTO journey_results (project_id, folder, file, result) VALUES (?, ?, ?, ?)`
	return s.db.execJSON(result, query, projectID, folder, file)
}

// JourneyApproved reports whether automatic replays may pass the gates of the journey with this digest.
func (s *Store) JourneyApproved(projectID, digest string) (approved bool, err error) {
	const query = `SELECT EXISTS (SELECT 1 FROM journey_approvals WHERE project_id = ? AND digest = ?)`
	err = s.db.QueryRow(query, projectID, digest).Scan(&approved)
	return approved, err
}

// ApproveJourney gives or withdraws that approval.
func (s *Store) ApproveJourney(projectID, digest string, approved bool) error {
	query := `DELETE FROM journey_approvals WHERE project_id = ? AND digest = ?`
	if approved {
		query = `INSERT OR IGNORE INTO journey_approvals (project_id, digest) VALUES (?, ?)`
	}
	_, err := s.db.Exec(query, projectID, digest)
	return err
}
