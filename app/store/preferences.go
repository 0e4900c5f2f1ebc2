package store

import (
	"database/sql"
	"errors"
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
