package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/project/projecttest"
)

// firstRelease returns a copy of the database as version 0.1.0 wrote it. That file must never be regenerated.
func firstRelease(t *testing.T) (dir, path string) {
	dir = t.TempDir()
	projecttest.Must(t, os.CopyFS(dir, os.DirFS("testdata/0.1.0")))
	return dir, filepath.Join(dir, "porthole.db")
}

func mustOpen(t *testing.T, dir string) *Store {
	s, err := Open(dir)
	projecttest.Must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func contentOf(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	projecttest.Must(t, err)
	return data
}

func TestFirstReleasesDatabaseOpens(t *testing.T) {
	dir, _ := firstRelease(t)
	s := mustOpen(t, dir)
	threads, err := s.Threads()
	if err != nil || len(threads) != 1 || s.SetAside != "" {
		t.Fatalf("threads: %+v, %v", threads, err)
	}
	thread := threads[0]
	if thread.Title != "Cart total" || thread.Access != AccessEdits || thread.URL != "http://localhost:5173/cart" || thread.Choices["model"] != "thorough" {
		t.Errorf("thread: %+v", thread)
	}
	entries, err := s.Entries(thread.ID, 0, 10)
	if err != nil || len(entries) != 2 || string(entries[1].Payload) != `{"text":"It is $18.00 now."}` {
		t.Errorf("entries: %+v, %v", entries, err)
	}
	draft, err := s.Draft(thread.ID)
	if err != nil || draft.Text != "And the" || draft.Attachments[0].Label != "Pay now" || draft.Queue[0].Text != "Next" {
		t.Errorf("draft: %+v, %v", draft, err)
	}
}

func TestNewerDatabaseIsRefusedAndUntouched(t *testing.T) {
	dir, path := firstRelease(t)
	s := mustOpen(t, dir)
	_, err := s.db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, 1)`)
	projecttest.Must(t, errors.Join(err, s.Close()))
	before := contentOf(t, path)
	if _, err := Open(dir); !errors.Is(err, ErrNewer) {
		t.Errorf("error: %v", err)
	}
	if !bytes.Equal(contentOf(t, path), before) {
		t.Error("the file was changed")
	}
}

func TestDamagedDatabaseIsSetAside(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"not a database": func([]byte) []byte { return bytes.Repeat([]byte("text\n"), 1000) },
		"cut short":      func(data []byte) []byte { return data[:len(data)/2] },
		"a page lost":    func(data []byte) []byte { clear(data[3*4096 : 4*4096]); return data },
	} {
		t.Run(name, func(t *testing.T) {
			dir, path := firstRelease(t)
			damaged := damage(contentOf(t, path))
			projecttest.Must(t, os.WriteFile(path, damaged, 0o600))
			s := mustOpen(t, dir)
			if !bytes.Equal(contentOf(t, s.SetAside), damaged) {
				t.Error("the damaged file was not kept as it was")
			}
			_, err := s.AddProject("/shop")
			projecttest.Must(t, err)
		})
	}
}

func TestFullDiskLeavesTheMessageInItsDraft(t *testing.T) {
	dir, _ := firstRelease(t)
	s := mustOpen(t, dir)
	s.db.SetMaxOpenConns(1)
	_, err := s.db.Exec(`PRAGMA max_page_count = 1`) // it cannot go below the present size
	projecttest.Must(t, err)
	_, err = s.BeginTurn("thread", Draft{}, "message", []byte(`"`+strings.Repeat("x", 1<<20)+`"`))
	if err == nil || !strings.Contains(err.Error(), "full") {
		t.Errorf("error: %v", err)
	}
	if draft, err := s.Draft("thread"); err != nil || len(draft.Queue) != 1 {
		t.Errorf("draft: %+v, %v", draft, err)
	}
}

func TestPicturesStayInsideAndGoWithTheirThread(t *testing.T) {
	dir, _ := firstRelease(t)
	s := mustOpen(t, dir)
	if _, err := s.SavePicture("thread", []byte("<svg onload=x>")); err == nil {
		t.Error("markup was saved as a picture")
	}
	if _, err := s.ReadPicture("../porthole.db"); err == nil {
		t.Error("a name led outside the pictures")
	}
	name, err := s.SavePicture("thread", []byte("GIF89a"))
	projecttest.Must(t, err)
	projecttest.Must(t, s.DeleteThread("thread"))
	if _, err := s.ReadPicture(name); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the picture is still there: %v", err)
	}
	if entries, _ := s.Entries("thread", 0, 10); len(entries) > 0 {
		t.Error("the conversation is still there")
	}
}

func TestFolderNameMayHoldAnything(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "é ?#%20")
	projecttest.Must(t, os.Mkdir(dir, 0o700))
	mustOpen(t, dir)
	contentOf(t, filepath.Join(dir, "porthole.db"))
}

func TestEveryKindOfWriteSaysPlainlyThatTheDiskIsFull(t *testing.T) {
	dir, _ := firstRelease(t)
	s := mustOpen(t, dir)
	threads, err := s.Threads()
	projecttest.Must(t, err)
	s.db.SetMaxOpenConns(1) // the limit below holds for one connection
	_, err = s.db.Exec(`PRAGMA max_page_count = 1`)
	projecttest.Must(t, err)
	id, long := threads[0].ID, strings.Repeat("1", 1<<20)
	_, adding := s.AddEntry(id, "reply", []byte(long))
	_, beginning := s.BeginTurn(id, Draft{Text: long}, "message", []byte("{}"))
	for _, err := range []error{s.SaveDraft(id, Draft{Text: long}), adding, beginning} {
		if !errors.Is(err, ErrFull) || err.Error() != "the disk is full" {
			t.Errorf("got %v", err)
		}
	}
}
