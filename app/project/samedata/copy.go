package samedata

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"

	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/internal/process"
)

const commandLimit = 10 * time.Minute

// save writes the data to snapshot, and makes sure that it is on the disk before anything relies on it.
func (r Round) save(ctx context.Context, snapshot string) error {
	var err error
	if r.Data.SQLite != "" {
		err = r.copySQLite(ctx, func(c backer) (*sqlite.Backup, error) { return c.NewBackup(fileURI(snapshot, "")) })
	} else {
		err = r.run(ctx, r.Data.Snapshot, snapshot)
	}
	if err != nil {
		return err
	}
	file, err := os.Open(snapshot)
	if err != nil {
		return fmt.Errorf("%q must write its snapshot to $PORTHOLE_SNAPSHOT, and wrote nothing there", r.Data.Snapshot)
	}
	return errors.Join(file.Sync(), file.Close())
}

func (r Round) restore(ctx context.Context, snapshot string) error {
	if r.Data.SQLite == "" {
		return r.run(ctx, r.Data.Restore, snapshot)
	}
	return r.copySQLite(ctx, func(c backer) (*sqlite.Backup, error) { return c.NewRestore(fileURI(snapshot, "mode=rw")) })
}

func (r Round) run(ctx context.Context, line, snapshot string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, commandLimit, fmt.Errorf("still running after %v", commandLimit))
	defer cancel()
	var output devserver.Output
	cmd := process.Shell(r.Dir, line)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Environ(), "PORTHOLE_SNAPSHOT="+snapshot), &output, &output
	if err := process.Run(ctx, cmd); err != nil {
		return fmt.Errorf("%s: %w\n%s", devserver.Redact(line), err, devserver.Redact(output.Tail(10)))
	}
	return nil
}

// CopySQLite gives another checkout a copy of the SQLite file of the project in dir.
func CopySQLite(ctx context.Context, dir, other string, data project.Data) error {
	path := filepath.Join(other, data.SQLite)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return Round{Dir: dir, Data: data}.save(ctx, path)
}

type backer interface {
	NewBackup(uri string) (*sqlite.Backup, error)
	NewRestore(uri string) (*sqlite.Backup, error)
}

// copySQLite uses SQLite's online backup. It takes the database's own locks and writes in one transaction, so a server
// that holds the file open sees the change as it would any other writer's.
func (r Round) copySQLite(ctx context.Context, begin func(backer) (*sqlite.Backup, error)) error {
	path := filepath.Join(r.Dir, r.Data.SQLite)
	if _, err := os.Stat(path); err != nil || !project.Contains(r.Dir, path) {
		return fmt.Errorf("%s names %s as the database, and the project has no such file", project.ConfigFile, r.Data.SQLite)
	}
	db, err := sql.Open("sqlite", fileURI(path, "mode=rw&_pragma=busy_timeout(30000)"))
	if err != nil {
		return err
	}
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err == nil {
		defer conn.Close()
		err = conn.Raw(func(driverConn any) error {
			backup, err := begin(driverConn.(backer))
			if err != nil {
				return err
			}
			_, err = backup.Step(-1)
			return errors.Join(err, backup.Finish())
		})
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.Data.SQLite, err)
	}
	return nil
}

func fileURI(path, query string) string {
	return (&url.URL{Scheme: "file", Path: path, RawQuery: query}).String()
}

func sameContent(a, b string) bool {
	digest := func(path string) []byte {
		file, err := os.Open(path)
		if err != nil {
			return nil
		}
		defer file.Close()
		hash := sha256.New()
		if _, err := io.Copy(hash, file); err != nil {
			return nil
		}
		return hash.Sum(nil)
	}
	first := digest(a)
	return first != nil && bytes.Equal(first, digest(b))
}
