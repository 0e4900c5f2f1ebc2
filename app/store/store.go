// Package store keeps projects, threads and their conversations in SQLite, and pictures in files beside it.
package store

import (
	"crypto/rand"
	"errors"
	"strings"
)

var (
	// ErrNotFound means that the project, thread or entry does not exist, or no longer does.
	ErrNotFound = errors.New("not found")
	// ErrNewer means that a later version of Porthole has changed the database's format.
	ErrNewer = errors.New("it was written by a newer version of Porthole. Update Porthole to open it")

	errDamaged = errors.New("the database is damaged")
)

// Store is safe for concurrent use. A write that has returned survives a crash of the process.
type Store struct {
	// SetAside is where Open moved a damaged database before starting an empty one, or "".
	SetAside string

	db  database
	dir string
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// NewID returns a random identifier that is safe in a file name, an address and a branch name.
func NewID() string { return strings.ToLower(rand.Text()[:12]) }
