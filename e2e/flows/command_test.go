package flows

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"porthole/app/project/projecttest"
	"porthole/browserpane/browsertest"
	ui "porthole/e2e/harness"
	"porthole/internal/process"
	"porthole/journeys/journeytest"
)

// A shell runs the release binary in a project, with no display and a home of its own.
type shell struct {
	journeytest.Project
	t     *testing.T
	env   []string
	stdin string
}

func newShell(t *testing.T) *shell {
	return &shell{Project: journeytest.NewProject(t), t: t, env: ui.WindowlessEnv(t, t.TempDir())}
}

func (s *shell) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = time.Second
	cmd.Dir, cmd.Env, cmd.Stdin = s.Dir(), s.env, strings.NewReader(s.stdin)
	return cmd
}

// porthole wants an exit status, and returns stdout and stderr.
func (s *shell) porthole(status int, args ...string) (string, string) {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd := s.command(ui.Binary(s.t), args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		s.t.Fatalf("porthole %q: %v, want status %d\n%s%s", args, err, status, &stdout, &stderr)
	}
	return stdout.String(), stderr.String()
}

// statuses runs with --json, and sums up each journey as "name status step outputs".
func (s *shell) statuses(status int, args ...string) string {
	s.t.Helper()
	stdout, _ := s.porthole(status, append([]string{"run", "--json"}, args...)...)
	var out struct {
		Journeys []struct {
			Name, Status string
			Outputs      map[string]string
			Failure      struct{ Step int }
		}
	}
	projecttest.Must(s.t, json.Unmarshal([]byte(stdout), &out))
	var lines []string
	for _, j := range out.Journeys {
		lines = append(lines, fmt.Sprint(j.Name, " ", j.Status, " ", j.Failure.Step, " ", j.Outputs))
	}
	return strings.Join(lines, "; ")
}

func want(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

const (
	openHome = `{"action": "open", "url": "/"}`
	heading  = `{"action": "expect", "text": "Tea desk"}`
)

func TestRunReportsAndExitStatuses(t *testing.T) {
	t.Parallel()
	s, app := newShell(t), journeytest.StartApp(t)
	want(t, s.statuses(2), "")

	base := "--base-url=" + app.URL
	s.JourneyWith("a-fails", `"params": {"word": "Coffee"},`, openHome,
		`{"action": "group", "text": "Tea desk", "steps": [{"action": "expect", "text": "{{word}}", "timeout": 100}]}`)
	s.Journey("b-passes", openHome, heading, `{"action": "extract", "testid": "total", "as": "sum"}`)
	want(t, s.statuses(1, base, "--jobs=2", "--junit=out/junit.xml", "--report=out"), "a-fails failed 2 map[]; b-passes passed 0 map[sum:$0]")
	journeytest.WantText(t, read(t, s.Project, "out/junit.xml"), `tests="2" failures="1" errors="0"`)
	if pictures := strings.Count(read(t, s.Project, "out/index.html"), "data:image/jpeg"); pictures != 6 {
		t.Errorf("the report has %d pictures of 6 steps", pictures)
	}

	progress, _ := s.porthole(0, "run", base, "--param", "word=Tea desk")
	journeytest.WantText(t, progress, "✓ passed a-fails", app.URL, "2 passed")
	want(t, s.statuses(2, base, "--param=wrod=x", "a-fails"), "a-fails error 0 map[]")
	s.File("elsewhere/bad.json", "{")
	want(t, s.statuses(2, base, "elsewhere/bad.json", "nothing", "A Fails"), "bad error 0 map[]; nothing error 0 map[]; a-fails failed 2 map[]")

	progress, _ = s.porthole(2, "run", "b-passes", "--base-url", browsertest.Closed(t))
	journeytest.WantText(t, progress, "no server", "Start your dev server")
}

func TestRunStartsAndStopsTheConfiguredServer(t *testing.T) {
	t.Parallel()
	s, port := newShell(t), projecttest.FreePort(t)
	s.File("index.html", "<h1>Tea desk</h1>")
	s.File(".porthole/config.json", fmt.Sprintf(`{"servers": [{"name": "web", "command": "php -S localhost:%d", "url": "http://localhost:%[1]d"}]}`, port))
	s.Journey("home", openHome, heading)
	want(t, s.statuses(0), "home passed 0 map[]")
	projecttest.Must(t, os.Remove(s.Dir()+"/.porthole/config.json"))
	want(t, s.statuses(2, fmt.Sprint("--base-url=localhost:", port)), "home error 1 map[]")
}

// startKeyring gives the shell a session bus and an unlocked keyring of its own.
func (s *shell) startKeyring() {
	start := func(cmd *exec.Cmd) {
		p, err := process.Start(cmd)
		projecttest.Must(s.t, err)
		s.t.Cleanup(p.Stop)
	}
	dir := s.t.TempDir()
	bus := "unix:path=" + dir + "/bus"
	// With no service folders, the bus cannot start a second, locked keyring.
	projecttest.Must(s.t, os.WriteFile(dir+"/bus.conf", []byte(`<busconfig><type>session</type><listen>`+bus+`</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o600))
	s.env = append(s.env, "DBUS_SESSION_BUS_ADDRESS="+bus)
	answers := func(name string) func() bool {
		return func() bool {
			return s.command("dbus-send", "--print-reply", "--dest="+name, "/", "org.freedesktop.DBus.Peer.Ping").Run() == nil
		}
	}
	start(s.command("dbus-daemon", "--config-file="+dir+"/bus.conf"))
	journeytest.Await(s.t, "the bus", answers("org.freedesktop.DBus"))
	s.stdin = "a test keyring"
	start(s.command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"))
	journeytest.Await(s.t, "the keyring", answers("org.freedesktop.secrets"))
}

func TestLoginsTakeSecretsFromTheKeyringAndTheEnvironment(t *testing.T) {
	t.Parallel()
	s, app := newShell(t), journeytest.StartApp(t)
	s.Login("ann")
	s.Login("two-step")
	s.JourneyWith("who", `"origin": "`+app.URL+`",`, `{"action": "login", "value": "ann"}`,
		`{"action": "extract", "testid": "user", "as": "user"}`, `{"action": "expect", "url": "/account"}`)
	progress, _ := s.porthole(2, "run")
	journeytest.WantText(t, progress, "PORTHOLE_SECRET_PASSWORD")

	s.startKeyring()
	s.stdin = journeytest.Password + "\n"
	s.porthole(0, "journey", "secret", "PASSWORD")
	s.env = append(s.env, "PORTHOLE_SECRET_SEED="+journeytest.Seed)
	want(t, s.statuses(0, "--login=ann", "--login=two-step", "--report=out"), "who passed 0 map[user:ann]; who passed 0 map[user:two-step]")
	if strings.Contains(read(t, s.Project, "out/index.html"), "s3cret") {
		t.Error("the password is in the report")
	}
	s.porthole(0, "journey", "secret", "PASSWORD", "--delete")
	s.porthole(2, "run")
}

func TestJourneyCommands(t *testing.T) {
	t.Parallel()
	s, app := newShell(t), journeytest.StartApp(t)
	s.File(".elyra/journeys/old.json", `{"name": "Old one", "steps": [{"open": "`+app.URL+`"}, {"expect": {"text": "tea de"}}]}`)
	s.File("recording.json", `{"title": "Recorded", "steps": [{"type": "navigate", "url": "`+app.URL+`/"},
		{"type": "change", "value": "mint", "selectors": [["aria/Search"]]}, {"type": "keyDown", "key": "Enter"},
		{"type": "click", "selectors": [["aria/Follow[role=\"button\"]"]], "offsetX": 1, "offsetY": 1},
		{"type": "waitForElement", "selectors": ["text/Searched mint"]}, {"type": "waitForElement", "selectors": ["aria/Unfollow"]}]}`)
	notes, _ := s.porthole(0, "journey", "import", "recording.json", "Old one")
	journeytest.WantText(t, notes, ".porthole/journeys/recorded.json", "note: an uncaught exception")
	_, refusal := s.porthole(2, "journey", "import", "recording.json")
	journeytest.WantText(t, refusal, "already exists")
	want(t, s.statuses(0), "Old one passed 0 map[]; Recorded passed 0 map[]; Old one passed 0 map[]")

	source, _ := s.porthole(0, "journey", "export", "Recorded")
	journeytest.WantText(t, source, `test("Recorded"`, `page.getByRole("button", { name: whole("Follow") })`)
	s.porthole(0, "journey", "check")
	s.Journey("typo", openHome, `{"action": "expect", "txet": "a"}`)
	problems, _ := s.porthole(2, "journey", "check")
	journeytest.WantText(t, problems, `.porthole/journeys/typo.json:3: unknown field "txet"; did you mean "text"?`)
	list, _ := s.porthole(0, "journey", "list")
	journeytest.WantText(t, list, ".elyra/journeys/old.json", "Recorded", "cannot run")
}

func TestRunLeavesOutADisabledJourneyUnlessItIsNamed(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.JourneyWith("off", `"disabled": true,`, `{"action": "use", "value": "missing"}`)
	stdout, stderr := s.porthole(2, "run")
	journeytest.WantText(t, stdout+stderr, "Disabled, and not run: off", "every journey is disabled")
	want(t, s.statuses(2, "off"), "off error 0 map[]")
}
