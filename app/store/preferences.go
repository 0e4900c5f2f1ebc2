package store

import (
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
)

// Preference returns what the window remembers under name, or "".
func (s *Store) Preference(name string) (string, error) {
	var value string
	err := s.db.QueryRow(`SELECT value FROM preferences WHERE name = ?`, name).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return value, err
}

// SetPreference remembers a value, such as the window's size.
func (s *Store) SetPreference(name, value string) error {
	_, err := s.db.Exec(`INSERT OR REPLACE INTO preferences (name, value) VALUES (?, ?)`, name, value)
	return err
}

// ProjectPreference returns what the window remembers under prefix and the id of the project in projectDir, or "".
// It is for a process without the window, and so neither creates, migrates nor repairs the database in dataDir.
func ProjectPreference(dataDir, projectDir, prefix string) (value string) {
	address := url.URL{Scheme: "file", OmitHost: true, Path: filepath.Join(dataDir, "porthole.db"), RawQuery: "mode=ro&_pragma=busy_timeout(10000)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return ""
	}
	defer db.Close()
	const query = `SELECT value FROM preferences JOIN projects ON name = ? || projects.id WHERE projects.dir = ?`
	_ = db.QueryRow(query, prefix, projectDir).Scan(&value) // the window may never have run
	return value
}
