package workspace_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"porthole/app/core"
	"porthole/app/home"
	pt "porthole/app/project/projecttest"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/browserpane/browsertest"
	"porthole/browserpane/history"
)

func TestTickedErrorsAreResentAndADeletedThreadLeavesNothing(t *testing.T) {
	t.Parallel()
	dir := browsertest.ProfileDir(t)
	app, err := core.Open(home.Dirs{Data: dir, Config: dir, Cache: dir, Runtime: dir})
	pt.Must(t, err)
	defer app.Close()
	pt.Must(t, app.Start(browsertest.Engine(t)))
	thread, err := app.Threads.OpenProject(t.TempDir())
	pt.Must(t, err)
	w, err := app.Workspace(thread.ID)
	pt.Must(t, err)

	var resent atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { resent.Add(1) }))
	defer site.Close()
	for want, ticked := range []bool{false, true} {
		w.ServerErrors.Record(history.Request{Method: "POST", URL: site.URL + "/checkout", Status: 500, RequestHeaders: http.Header{}})
		pt.Must(t, w.AttachErrors(t.Context()))
		attached, err := app.Threads.TakeAttachments(thread.ID)
		pt.Must(t, err)
		attached[0].Option.Checked = ticked
		_, err = threads.MessageCard.Post(app.Threads, thread.ID, store.Message{Attachments: attached})
		pt.Must(t, err)
		app.Threads.EndTurn(t.Context(), app.Threads.BeginTurn(t.Context(), thread.ID, store.Message{}), threads.Completed)
		if got := int(resent.Load()); got != want || !strings.HasPrefix(attached[0].Label, "POST /checkout 500") {
			t.Errorf("ticked %v: %q was sent %d times", ticked, attached[0].Label, got)
		}
	}

	pt.Must(t, w.SetReplaysAfterTurns(true))
	app.Threads.BeginTurn(t.Context(), thread.ID, store.Message{})
	picture, err := app.Store.SavePicture(thread.ID, []byte("\x89PNG\r\n\x1a\n"))
	pt.Must(t, err)
	pt.Must(t, app.Threads.Delete(thread.ID))
	_, noPane := w.Pane()
	if _, err := app.Store.ReadPicture(picture); !os.IsNotExist(err) || noPane == nil || app.Shared.Untested(thread.ID) || len(app.OpenWorkspaces()) > 0 {
		t.Errorf("left: picture (%v), pane (%v), backlog %v, %d workspaces", err, noPane, app.Shared.Untested(thread.ID), len(app.OpenWorkspaces()))
	}
}
