package windowless

import (
	"context"
	"testing"
	"time"

	"porthole/app/project/projecttest"
	"porthole/browserpane"
	"porthole/browserpane/browsertest"
)

func TestMain(m *testing.M) {
	defer Stop()
	m.Run()
}

func TestAnIdleBrowserIsReleasedAndComesBackEmpty(t *testing.T) {
	t.Setenv("PORTHOLE_HOME", t.TempDir())
	site := browsertest.Serve(t, `<script>document.title = localStorage.seen ?? "new"; localStorage.seen = "again"</script>`)
	released := make(chan struct{}, 4)
	private := NewPrivate(time.Millisecond, func() { released <- struct{}{} })
	defer private.Close()
	visit := func(ctx context.Context, title string) {
		t.Helper()
		_, pane, err := private.Use(ctx)
		projecttest.Must(t, err)
		page, err := pane.Guard().Drive(ctx, "test")
		projecttest.Must(t, err)
		defer page.Release()
		_, err = page.Open(ctx, site)
		projecttest.Must(t, err)
		projecttest.Must(t, page.Check(ctx, browserpane.Condition{Title: title}))
	}

	call, end := context.WithCancel(t.Context())
	visit(call, "new")
	private.ReleaseIfUnused()
	visit(call, "again")
	end()
	<-released
	if address := private.Address(); address != "" {
		t.Fatalf("the page is still at %s", address)
	}
	visit(t.Context(), "new")
}
