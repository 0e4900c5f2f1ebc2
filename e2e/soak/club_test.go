//go:build soak

package soak

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"porthole/app/project"
	"porthole/app/project/devserver"
	pt "porthole/app/project/projecttest"
	"porthole/app/project/samedata"
	"porthole/internal/process"
)

const (
	clubLayout = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Tea club</title>
<style>body { font: 18px sans-serif; margin: 32px }</style><main>%s</main><footer>Request %x at %s</footer>`
	clubHome = `<h1>Tea club</h1><a href="/about">About us</a><p id="members">Loading…</p><label>Name <input id="who"></label>
<button onclick="fetch('/join', {method: 'POST', body: who.value}).then(count)">Join</button>
<script>const count = () => fetch("/count").then((r) => r.text()).then((text) => members.textContent = text); count()</script>`
	clubJourney = `{"version": 1, "name": "Join", "description": "Ann joins.", "steps": [{"action": "open", "url": "/"},
		{"action": "fill", "label": "Name", "value": "Ann"}, {"action": "click", "name": "Join"}, {"action": "expect", "text": "2 members"}]}`
)

// A club is a small app with a database. Its pages have a time and a random id, and it answers after a random delay.
type club struct {
	t        *testing.T
	dir, url string
	db       *sql.DB
	// server is the project's command. It leads to this process, since Porthole takes only a server in the folder for its own.
	server string
	broken atomic.Bool
}

func newClub(t *testing.T, engine string) *club {
	port := pt.FreePort(t)
	c := &club{t: t, dir: t.TempDir(), url: fmt.Sprint("http://127.0.0.1:", port)}
	var err error
	c.db, err = sql.Open("sqlite", filepath.Join(c.dir, "club.db")+"?_pragma=busy_timeout(30000)")
	pt.Must(t, err)
	t.Cleanup(func() { c.db.Close() })
	_, err = c.db.Exec("CREATE TABLE members (name); INSERT INTO members VALUES ('Bo')")
	pt.Must(t, err)
	site := httptest.NewServer(c)
	t.Cleanup(site.Close)
	c.server = fmt.Sprintf(`exec node -e 'net.createServer((c) => stream.pipeline(c, net.connect(%d, "127.0.0.1"), c, () => {})).listen(%d, "127.0.0.1")'`,
		site.Listener.Addr().(*net.TCPAddr).Port, port)
	pt.Write(t, c.dir, pt.Files{
		".gitignore": "club.db*\n", ".porthole/journeys/join.json": clubJourney,
		project.ConfigFile: fmt.Sprintf(`{"servers": [{"name": "web", "command": %q, "url": %q}], "data": {"sqlite": "club.db"}, "engines": [%q]}`,
			c.server, c.url, engine),
	})
	return c
}

func (c *club) start() *club {
	server, err := process.Start(process.Shell(c.dir, c.server))
	pt.Must(c.t, err)
	c.t.Cleanup(server.Stop)
	pt.Must(c.t, devserver.Await(c.t.Context(), c.url, time.Minute))
	return c
}

func (c *club) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/join" {
		if _, err := c.db.Exec("INSERT INTO members VALUES ('Ann')"); err != nil {
			c.t.Error(err)
		}
	}
	<-time.After(mathrand.N(80 * time.Millisecond))
	page := func(main string) { fmt.Fprintf(w, clubLayout, main, rand.Text()[:8], time.Now().Format(time.TimeOnly)) }
	switch {
	case r.URL.Path == "/count":
		fmt.Fprint(w, c.members(), " members")
	case r.URL.Path == "/":
		page(clubHome)
	case r.URL.Path == "/about" && c.broken.Load():
		page(`<h1>About us</h1><script>brew()</script>`)
	case r.URL.Path == "/about":
		page(`<h1>About us</h1><p>We meet on Fridays.</p>`)
	}
}

func (c *club) members() (count int) {
	if err := c.db.QueryRow("SELECT count(*) FROM members").Scan(&count); err != nil {
		c.t.Error(err)
	}
	return count
}

// wantDataBack accepts the snapshots that the window would offer, and returns their number.
func (c *club) wantDataBack(home string) (offered int) {
	c.t.Helper()
	keeper := samedata.New(home)
	for _, round := range keeper.Rounds() {
		if round.State == samedata.CutShort {
			offered++
			pt.Must(c.t, keeper.Recover(c.t.Context(), round.ID, samedata.Trusted))
		}
	}
	if count := c.members(); count != 1 {
		c.t.Fatalf("the database has %d members and not 1, after %d snapshots were restored", count, offered)
	}
	return offered
}
