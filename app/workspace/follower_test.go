package workspace

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/app/project/projecttest"
	"porthole/app/store"
	"porthole/browserpane/browsertest"
	"porthole/journeys/verify"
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
	if _, notice := f.End(t.Context(), 0, true); !strings.Contains(notice, "A first look at 1 page") {
		t.Errorf("the person is told %q", notice)
	}

	<-f.Walked()
	keeper := f.agents[0].Turns
	projecttest.Write(t, keeper.Store, projecttest.Files{"baseline.json.gz": "cut short"})
	if first, second := keeper.Compare(t.Context()), keeper.Compare(t.Context()); first.Verdict != verify.Unknown || !strings.Contains(first.Notes[0], "damaged") || second.Verdict != verify.Same {
		t.Errorf("with a damaged baseline it says %q, and then %s", first.Notes, second.Verdict)
	}
}

func TestTrustedServersRunOnlyForTheTestsUnlessTheWindowHasSwitchedThoseOff(t *testing.T) {
	t.Parallel()
	port := projecttest.FreePort(t)
	dir := project.RealPath(projecttest.New(t, projecttest.Files{
		"index.html":       soundPage,
		project.ConfigFile: fmt.Sprintf(`{"servers": [{"command": "exec php -S 127.0.0.1:$PORT", "url": %d}]}`, port),
	}))
	host, browsers := newHost(t)
	host.Dirs.Cache = t.TempDir()
	f := host.Follow(dir, browsers)
	t.Cleanup(f.Close)
	turn := func(page, want string) {
		t.Helper()
		projecttest.Must(t, f.Begin(t.Context(), 0, false))
		<-f.Walked()
		projecttest.Write(t, dir, projecttest.Files{"index.html": page})
		feedback, notice := f.End(t.Context(), 0, true)
		if said := feedback + notice; !strings.Contains(said, want) || want == "" && said != "" {
			t.Errorf("want %q, got %q", want, said)
		}
		if <-f.Walked(); devserver.Answers(t.Context(), fmt.Sprint("http://localhost:", port)) {
			t.Error("the server is still running")
		}
	}
	turn(soundPage+" ", "porthole trust")
	plan, _ := devserver.PlanFor(dir)
	projecttest.Must(t, host.Trust.Grant(dir, plan.Commands()))
	turn("<h1>Basket</h1>", `heading "Cart" is now heading "Basket"`)

	window, err := store.Open(host.Dirs.Data)
	projecttest.Must(t, err)
	added, err := window.AddProject(dir)
	projecttest.Must(t, errors.Join(err, window.SetPreference(verifyPreference+added.ID, "off"), window.SetPreference(replayPreference+added.ID, "off"), window.Close()))
	turn(brokenPage, "")
}
