package workspace

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"porthole/app/afterturn"
	"porthole/app/home"
	"porthole/app/project/devserver"
	"porthole/app/project/projecttest"
	"porthole/app/settings"
	"porthole/browserpane"
	"porthole/browserpane/browsertest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

func newHost(t *testing.T) (*Host, Browsers) {
	host := NewHost(home.Dirs{Data: t.TempDir()}, func() settings.Settings { return settings.Settings{FixAttempts: 2} }, devserver.Options{})
	t.Cleanup(host.Servers.Close)
	return host, Browsers{
		New: func() (*browserpane.Browser, error) {
			return browserpane.New(browsertest.Engine(t), browsertest.Options(t))
		},
		Failure: func() error { return nil },
	}
}

func newPrivate(t *testing.T, dir string, idleLimit time.Duration) *Private {
	host, browsers := newHost(t)
	private, err := host.Private(dir, browsers, idleLimit, nil)
	projecttest.Must(t, err)
	t.Cleanup(private.Close)
	return private
}

func TestAFailureComesBackWithItsCauseWithoutTheWindow(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	site := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.Error(w, "no table for "+r.URL.Path, http.StatusInternalServerError)
			return
		}
		page, _ := os.ReadFile(filepath.Join(dir, "index.html"))
		browsertest.HTML(string(page))(w, r)
	}))
	projecttest.Write(t, dir, projecttest.Files{".porthole/journeys/total.json": `{"version": 1, "name": "Total", "origin": "` + site + `",
		"allowErrors": ["/ping"], "steps": [{"action": "open", "url": "/"}, {"action": "expect", "text": "Total 18", "timeout": 30000}]}`})
	private := newPrivate(t, dir, time.Hour)
	turn := func(page string) (feedback string) {
		private.AfterTurn.Begin(t.Context(), afterturn.Turn{Test: true})
		projecttest.Write(t, dir, projecttest.Files{"index.html": page})
		private.AfterTurn.End(t.Context(), afterturn.Turn{Test: true, Completed: true})
		feedback, _ = private.TakeResults()
		return feedback
	}

	feedback := turn(`<script src="/ping"></script><script src="/cart"></script>Total 18`)
	if !strings.Contains(feedback, "no table for /cart") || strings.Contains(feedback, "/ping") {
		t.Errorf("the agent is told:\n%s", feedback)
	}
	if feedback := turn(`<script src="/ping"></script>Total 18`); feedback != "" {
		t.Errorf("after the fix:\n%s", feedback)
	}
}

func TestAnIdleBrowserIsReleasedAndComesBackEmpty(t *testing.T) {
	t.Parallel()
	site := browsertest.Serve(t, `<script>document.title = localStorage.seen ?? "new"; localStorage.seen = "again"</script>`)
	private := newPrivate(t, t.TempDir(), time.Millisecond)
	visit := func(ctx context.Context, title string) {
		t.Helper()
		pane, err := private.Use(ctx)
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
	projecttest.Await(t, "the page is released", func() bool { return private.Address() == "" })
	visit(t.Context(), "new")
}
