package samedata

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"porthole/app/project"
	pt "porthole/app/project/projecttest"
	"porthole/internal/process"
)

// startPostgres starts a server of the test's own, and points the PG* variables at it.
func startPostgres(t *testing.T) {
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin"); len(debian) > 0 {
		t.Setenv("PATH", debian[len(debian)-1]+":"+os.Getenv("PATH"))
	}
	dir, err := os.MkdirTemp("", "porthole-postgres-")
	pt.Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	port := strconv.Itoa(pt.FreePort(t))
	cmd := process.Shell(dir, "initdb -D data -U shop -A trust --no-sync >/dev/null && exec postgres -D data -F -k '' -h 127.0.0.1 -p "+port)
	cmd.Stderr = t.Output()
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		nobody, err := user.Lookup("nobody")
		pt.Must(t, err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		pt.Must(t, os.Chown(dir, uid, gid))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
	}
	server, err := process.Start(cmd)
	pt.Must(t, err)
	t.Cleanup(server.Stop)
	for name, value := range map[string]string{"PGHOST": "127.0.0.1", "PGPORT": port, "PGUSER": "shop", "PGDATABASE": "postgres"} {
		t.Setenv(name, value)
	}
	pt.Await(t, "PostgreSQL is ready", func() bool { return exec.Command("pg_isready").Run() == nil })
}

// The commands are those that docs/configuration.md gives.
func TestPostgresIsRestoredAndUndone(t *testing.T) {
	startPostgres(t)
	dir := pt.New(t, pt.Files{project.ConfigFile: `{"data": {
		"snapshot": "pg_dump --format=custom --file=\"$PORTHOLE_SNAPSHOT\" postgres",
		"restore": "pg_restore --clean --if-exists --single-transaction --dbname=postgres \"$PORTHOLE_SNAPSHOT\""}}`})

	session := exec.Command("psql", "--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1")
	session.Stderr = t.Output()
	in, _ := session.StdinPipe()
	out, _ := session.StdoutPipe()
	pt.Must(t, session.Start())
	t.Cleanup(func() { in.Close(); _ = session.Wait() })
	answers := bufio.NewReader(out)

	newApp(t, dir, func(statement string) string {
		fmt.Fprintf(in, "%s;\n\\echo $\n", statement)
		answer, err := answers.ReadString('$')
		pt.Must(t, err)
		return strings.Trim(answer, "$\n")
	}).restoresAndUndoes()
}
