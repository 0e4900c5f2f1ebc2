package store

import (
	"porthole/journeys/draft"
	"porthole/journeys/workbench"
)

// JourneyDraft returns the steps recorded in a thread.
func (s *Store) JourneyDraft(threadID string) (d draft.Draft, err error) {
	_, err = scanJSON(s.db.QueryRow(`SELECT draft FROM journey_drafts WHERE thread_id = ?`, threadID), &d)
	return d, err
}

// SaveJourneyDraft replaces the steps recorded in a thread.
func (s *Store) SaveJourneyDraft(threadID string, d draft.Draft) error {
	return s.db.execJSON(d, `INSERT OR REPLACE INTO journey_drafts (thread_id, draft) VALUES (?, ?)`, threadID)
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
