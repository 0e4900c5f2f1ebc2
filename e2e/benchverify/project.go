package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// project is a scratch copy of an app, with a home folder and an environment of its own.
type project struct {
	name, porthole, scratch, dir string
	app                          app
	fixture                      fixture
	env                          []string
	running                      map[string]func() // stops the server of that name
	originals                    map[string]string // empty for a file that an edit adds
	applied                      edit
	data                         map[string]string
}

func tool(path ...string) string {
	return filepath.Join(append([]string{os.Getenv("PORTHOLE_TOOLS"), "verify"}, path...)...)
}

func newProject(ctx context.Context, name, porthole string) (*project, error) {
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
	scratch, err := os.MkdirTemp("", "benchverify")
	if err != nil {
		return nil, err
	}
	in := func(name string) string { return filepath.Join(scratch, name) }
	p := &project{
		name: name, porthole: porthole, scratch: scratch, dir: in(name), app: apps[name], fixture: f,
		running: map[string]func(){}, originals: map[string]string{},
		env: []string{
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
func (p *project) install(ctx context.Context) error {
	if err := p.app.install(ctx, p); err != nil {
		return err
	}
	files, err := p.changed(p.fixture.Prepare)
	if err != nil {
		return err
	}
	if err := p.write(files); err != nil {
		return err
	}
	return p.shell(ctx, "git init -q && git add -A && git -c user.name=bench -c user.email=bench@localhost commit -qm Start")
}

func (p *project) close() {
	for _, stop := range p.running {
		stop()
	}
	_ = os.RemoveAll(p.scratch)
}

func (p *project) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.dir, p.env, 20*time.Second
	return cmd
}

// run returns the program's standard output, also when it fails.
func (p *project) run(ctx context.Context, program string, args ...string) (string, error) {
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
func (p *project) shell(ctx context.Context, script string, args ...string) error {
	_, err := p.run(ctx, "/bin/sh", append([]string{"-ec", script, "sh"}, args...)...)
	return err
}

func exitStatus(err error) int {
	var exit *exec.ExitError
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return exit.ExitCode()
	}
	return -1
}
