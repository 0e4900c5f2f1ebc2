package store

import (
	"image"
	"slices"
	"strings"
)

// A Lens is how the person looks at a page.
type Lens struct {
	// Width and Height are the page's, in CSS pixels. With 0 it fills the panel.
	Width  int `json:"width"`
	Height int `json:"height"`
	// Zoom holds for a page that fills the panel.
	Zoom float64 `json:"zoom"`
}

// PageSettings say how a thread's page is shown. Their JSON is stored.
type PageSettings struct {
	Lens Lens `json:"lens"`
	// Viewport is a size that an agent has set.
	Viewport    image.Point `json:"viewport"`
	ColorScheme string      `json:"colorScheme"`
	Profile     string      `json:"profile"`
}

// PageSettings returns a thread's, which are the defaults if none were saved.
func (s *Store) PageSettings(threadID string) (PageSettings, error) {
	settings := PageSettings{Lens: Lens{Zoom: 1}}
	_, err := scanJSON(s.db.QueryRow(`SELECT settings FROM page_settings WHERE thread_id = ?`, threadID), &settings)
	return settings, err
}

// SavePageSettings replaces a thread's. It does nothing for a thread that has been deleted.
func (s *Store) SavePageSettings(threadID string, settings PageSettings) error {
	return s.db.execJSON(settings, `INSERT OR REPLACE INTO page_settings SELECT id, ?2 FROM threads WHERE id = ?1`, threadID)
}

// A Visit is an address that was open in one of a project's threads.
type Visit struct {
	URL   string `json:"url"`
	Title string `json:"title"`
}

// MaxVisits bounds a project's address history. The oldest go first.
const MaxVisits = 500

// AddVisit makes an address the latest in a project's history.
func (s *Store) AddVisit(projectID string, visit Visit) error {
	_, err := s.db.Exec(`INSERT OR REPLACE INTO visits (project_id, url, title) SELECT id, ?2, ?3 FROM projects WHERE id = ?1`, projectID, visit.URL, visit.Title)
	if err == nil {
		_, err = s.db.Exec(`DELETE FROM visits WHERE id IN (SELECT id FROM visits WHERE project_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`, projectID, MaxVisits)
	}
	return err
}

// Visits lists a project's addresses that have each typed word in them or in their titles, the latest first.
func (s *Store) Visits(projectID, typed string) ([]Visit, error) {
	visits, err := queryAll(s.db, func(row scanner) (v Visit, err error) {
		err = row.Scan(&v.URL, &v.Title)
		return v, err
	}, `SELECT url, title FROM visits WHERE project_id = ? ORDER BY id DESC`, projectID)
	words := strings.Fields(strings.ToLower(typed))
	return slices.DeleteFunc(visits, func(v Visit) bool {
		both := strings.ToLower(v.URL + " " + v.Title)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(both, word) })
	}), err
}

// ClearVisits empties a project's history.
func (s *Store) ClearVisits(projectID string) error {
	_, err := s.db.Exec(`DELETE FROM visits WHERE project_id = ?`, projectID)
	return err
}

// MutedErrors lists the labels of the errors that the person does not want to hear of in a project.
func (s *Store) MutedErrors(projectID string) ([]string, error) {
	return queryAll(s.db, scanOne[string], `SELECT label FROM muted_errors WHERE project_id = ? ORDER BY rowid`, projectID)
}

// MuteError adds one to those, or takes it off.
func (s *Store) MuteError(projectID, label string, muted bool) error {
	query := `DELETE FROM muted_errors WHERE project_id = ? AND label = ?`
	if muted {
		query = `INSERT OR IGNORE INTO muted_errors (project_id, label) VALUES (?, ?)`
	}
	_, err := s.db.Exec(query, projectID, label)
	return err
}
