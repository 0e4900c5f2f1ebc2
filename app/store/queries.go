package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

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

func scanJSON(row scanner, into any) (found bool, err error) {
	var data []byte
	if err = row.Scan(&data); errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	return err == nil, err
}

// execJSON runs a statement whose last argument is value as JSON.
func (db database) execJSON(value any, query string, args ...any) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = db.Exec(query, append(args, string(data))...)
	}
	return err
}
