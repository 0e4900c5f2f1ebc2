package threads_test

import (
	"testing"

	"porthole/app/store"
	"porthole/app/threads"
)

func TestANewChatTakesAfterItsProject(t *testing.T) {
	f := start(t)
	must(t, f.SetAccess(f.id, store.AccessFull))
	must(t, f.SetURL(f.id, "http://localhost:3000/cart"))
	f.restart()
	other, err := f.AddProject(t.TempDir())
	must(t, err)
	for wanted, want := range map[threads.NewThread]string{
		{ProjectID: f.thread.ProjectID}:                       "full http://localhost:3000/cart",
		{ProjectID: f.thread.ProjectID, Kind: store.Terminal}: "ask ",
		{ProjectID: other.ID}:                                 "ask ",
	} {
		made, err := f.Create(wanted)
		must(t, err)
		if got := string(made.Access) + " " + made.URL; got != want {
			t.Errorf("%+v starts with %q, want %q", wanted, got, want)
		}
	}
}
