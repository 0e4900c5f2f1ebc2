// Package store keeps projects, threads and their conversations in SQLite, and pictures in files beside it.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"
)

//go:embed migrations/*.sql
var migrations embed.FS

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

// Open opens the database in dir and brings its format up to date.
func Open(dir string) (*Store, error) {
	s := &Store{dir: dir}
	path := filepath.Join(dir, "porthole.db")
	err := s.open(path)
	if isDamage(err) {
		if s.SetAside, err = setAside(path); err == nil {
			err = s.open(path)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, plainly(err))
	}
	return s, nil
}

func (s *Store) open(path string) error {
	options := url.Values{
		"_pragma": {"busy_timeout(10000)", "foreign_keys(1)", "journal_mode(WAL)", "synchronous(NORMAL)"},
		"_txlock": {"immediate"},
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", OmitHost: true, Path: path, RawQuery: options.Encode()}).String())
	if err != nil {
		return err
	}
	if err = checkIntegrity(db); err == nil {
		err = migrate(db)
	}
	if err != nil {
		db.Close()
		return err
	}
	s.db = database{db}
	return nil
}

func checkIntegrity(db *sql.DB) error {
	var verdict string
	if err := db.QueryRow(`PRAGMA quick_check(1)`).Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return errDamaged
	}
	return nil
}

func migrate(db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	// Each area numbers its migrations in a range of its own, so a new one may sort before an applied one.
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files, goose.WithAllowOutofOrder(true))
	if err != nil {
		return err
	}
	if err := refuseNewer(db, provider.ListSources()); err != nil {
		return err
	}
	_, err = provider.Up(context.Background())
	return err
}

func refuseNewer(db *sql.DB, known []*goose.Source) error {
	var migrated bool
	err := db.QueryRow(`SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version'`).Scan(&migrated)
	if err != nil || !migrated {
		return err
	}
	applied, err := queryAll(database{db}, scanOne[int64], `SELECT version_id FROM goose_db_version WHERE version_id > 0`)
	for _, version := range applied {
		if !slices.ContainsFunc(known, func(s *goose.Source) bool { return s.Version == version }) {
			return ErrNewer
		}
	}
	return err
}

func isDamage(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		primary := failure.Code() & 0xff
		return primary == sqlitecodes.SQLITE_CORRUPT || primary == sqlitecodes.SQLITE_NOTADB
	}
	return errors.Is(err, errDamaged)
}

func setAside(path string) (string, error) {
	aside := path + ".damaged-" + time.Now().Format("20060102-150405")
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return aside, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// NewID returns a random identifier that is safe in a file name, an address and a branch name.
func NewID() string { return strings.ToLower(rand.Text()[:12]) }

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

type scanner interface{ Scan(into ...any) error }

func scanOne[T any](row scanner) (T, error) {
	var value T
	err := row.Scan(&value)
	return value, err
}

func queryAll[T any](db database, scan func(scanner) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, plainly(err)
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		value, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, plainly(rows.Err())
}

func notFound(what string, err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("%s %w", what, ErrNotFound)
	}
	return err
}
