package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"
)

//go:embed migrations/*.sql
var migrations embed.FS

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
