// Package realapps sets up apps that were not written for Porthole, for the benchmarks.
package realapps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Project is a scratch copy of an app, with a home folder and an environment of its own.
type Project struct {
	Name, Dir string
	Fixture   Fixture
	Env       []string

	scratch, logs string
	app           app
	running       map[string]func() // stops the server of that name
	originals     map[string]string // empty for a file that an edit adds
	applied       Edit
}

func tool(path ...string) string {
	return filepath.Join(append([]string{os.Getenv("PORTHOLE_TOOLS"), "verify"}, path...)...)
}

// Start installs an app and starts its servers, whose output goes to the folder logs if that is not empty.
func Start(ctx context.Context, name, logs string) (*Project, error) {
	if err := requireOnlyLoopback(); err != nil {
		return nil, err
	}
	p, err := newProject(ctx, name, logs)
	if err != nil {
		return nil, err
	}
	err = p.install(ctx)
	for i := 0; err == nil && i < len(p.app.servers); i++ {
		err = p.start(ctx, p.app.servers[i])
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func newProject(ctx context.Context, name, logs string) (*Project, error) {
	f, err := readFixture(name)
	if err != nil {
		return nil, err
	}
	goEnv, err := exec.CommandContext(ctx, "go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		return nil, err
	}
	goDirs := strings.Split(string(goEnv), "\n")
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "realapp")
	if err != nil {
		return nil, err
	}
	in := func(name string) string { return filepath.Join(scratch, name) }
	p := &Project{
		Name: name, scratch: scratch, logs: cmp.Or(logs, scratch), Dir: in(name), app: apps[name], Fixture: f,
		running: map[string]func(){}, originals: map[string]string{},
		Env: []string{
			"PATH=" + in("bin") + ":/usr/bin:/bin", "LANG=C.UTF-8",
			"HOME=" + in("home"), "PORTHOLE_HOME=" + in("porthole"), "XDG_RUNTIME_DIR=" + in("run"),
			"GOCACHE=" + goDirs[1], "GOMODCACHE=" + goDirs[2], "GOFLAGS=-trimpath -buildvcs=false", "GOPROXY=off",
			"GITEA_WORK_DIR=" + in(name), "USER=root",
		},
	}
	for _, folder := range []string{"bin", "home", "run", name} {
		err = errors.Join(err, os.Mkdir(in(folder), 0o700))
	}
	for _, program := range []string{node, filepath.Join(goDirs[0], "bin/go"), tool("conda/bin/python"), tool("conda/bin/gitea")} {
		err = errors.Join(err, os.Symlink(program, in("bin/"+filepath.Base(program))))
	}
	return p, err
}

// install puts the app in the project's folder, as a repository with one commit.
func (p *Project) install(ctx context.Context) error {
	if err := p.app.install(ctx, p); err != nil {
		return err
	}
	files, err := p.changed(p.Fixture.Prepare)
	if err != nil {
		return err
	}
	if err := p.write(files); err != nil {
		return err
	}
	return p.shell(ctx, "git init -q && git add -A && git -c user.name=bench -c user.email=bench@localhost commit -qm Start")
}

// Close stops the servers, and removes the copy.
func (p *Project) Close() {
	for _, stop := range p.running {
		stop()
	}
	_ = os.RemoveAll(p.scratch)
}

func (p *Project) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.Dir, p.Env, 20*time.Second
	return cmd
}

// Run returns the program's standard output, also when it fails.
func (p *Project) Run(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Minute)
	defer cancel()
	cmd := p.command(ctx, program, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %.80s: %w\n%s%s", filepath.Base(program), strings.Join(args, " "), err, out, &stderr)
	}
	return string(out), err
}

// shell runs a script, which gets the arguments as $1 and so on.
func (p *Project) shell(ctx context.Context, script string, args ...string) error {
	_, err := p.Run(ctx, "/bin/sh", append([]string{"-ec", script, "sh"}, args...)...)
	return err
}

func requireOnlyLoopback() error {
	interfaces, err := net.Interfaces()
	if slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 }) {
		return errors.New("the apps must have no network: run the benchmark through make")
	}
	return err
}
