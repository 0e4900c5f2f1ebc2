package store

import (
	"database/sql"
	"errors"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// ErrFull means that a write failed for want of room, and so may work later.
var ErrFull = errors.New("the disk is full")

// plainly replaces SQLite's words for a full disk. The second code is for the index file beside the database.
func plainly(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if ok && (failure.Code() == codes.SQLITE_FULL || failure.Code() == codes.SQLITE_IOERR_SHMSIZE) {
		return ErrFull
	}
	return err
}

// database is a connection pool whose statements fail with ErrFull.
type database struct{ *sql.DB }

func (db database) Exec(query string, args ...any) (sql.Result, error) {
	result, err := db.DB.Exec(query, args...)
	return result, plainly(err)
}

func (db database) QueryRow(query string, args ...any) scanner {
	return plainRow{db.DB.QueryRow(query, args...)}
}

type plainRow struct{ row *sql.Row }

func (r plainRow) Scan(into ...any) error { return plainly(r.row.Scan(into...)) }
