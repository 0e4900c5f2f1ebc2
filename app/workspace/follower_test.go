package workspace

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/project"
	"porthole/app/project/projecttest"
	"porthole/browserpane/browsertest"
)

const soundPage, brokenPage = "<h1>Cart</h1>", "<h1>Cart</h1><script>basketTotal()</script>"

// homeJourney tells Porthole where the site is, and leaves its fault for verify to find.
const homeJourney = `{"version": 1, "name": "Home", "origin": %q, "allowErrors": ["basketTotal"], "steps": [{"action": "open", "url": "/"}, {"action": "expect", "text": "Cart"}]}`

// followSite follows a project of one page, whose data commands leave the file that is returned.
func followSite(t *testing.T) (f *Follower, saved string) {
	dir, saved := t.TempDir(), filepath.Join(t.TempDir(), "saved")
	site := browsertest.ServeHandler(t, http.FileServer(http.Dir(dir)))
	snapshot := "touch " + saved + `; echo data > "$PORTHOLE_SNAPSHOT"`
	projecttest.Write(t, dir, projecttest.Files{
		"index.html":                   soundPage,
		project.ConfigFile:             fmt.Sprintf(`{"data": {"snapshot": %q, "restore": "true"}}`, snapshot),
		".porthole/journeys/home.json": fmt.Sprintf(homeJourney, site),
	})
	host, browsers := newHost(t)
	host.Dirs.Cache = t.TempDir()
	projecttest.Must(t, host.Trust.Grant(dir, project.Commands(dir, snapshot, "true")))
	f = host.Follow(dir, browsers)
	t.Cleanup(f.Close)
	return f, saved
}

func TestABaselineSavesNoDataUnderAnAgentAndHidesNoStoppedTurn(t *testing.T) {
	t.Parallel()
	f, saved := followSite(t)
	projecttest.Must(t, f.Begin(t.Context(), 0, false))
	<-f.Walked()
	if _, err := os.Stat(saved); err == nil {
		t.Error("the data was saved, to be put back, while the agent worked")
	}
	projecttest.Write(t, f.dir, projecttest.Files{"index.html": brokenPage})
	f.End(t.Context(), 0, false)
	<-f.Walked()
	projecttest.Must(t, f.Begin(t.Context(), 0, false))
	<-f.Walked()
	if feedback, notice := f.End(t.Context(), 0, true); !strings.Contains(feedback, "basketTotal") {
		t.Errorf("the agent is told %q, and the person %q", feedback, notice)
	}
	if _, err := os.Stat(saved); err != nil {
		t.Error("the walk after the turn did not save the data")
	}
}

func TestAnEditRightAfterTheStartIsNotTakenForTheBaseline(t *testing.T) {
	t.Parallel()
	f, _ := followSite(t)
	projecttest.Must(t, f.Begin(t.Context(), 0, false))
	projecttest.Write(t, f.dir, projecttest.Files{"index.html": brokenPage})
	<-f.Walked()
	if _, notice := f.End(t.Context(), 0, true); notice == "" || strings.Contains(notice, "Nothing changed") {
		t.Errorf("the person is told %q", notice)
	}
}
