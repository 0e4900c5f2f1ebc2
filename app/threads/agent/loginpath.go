package agent

import (
	"bytes"
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"porthole/internal/process"
)

// loginShellLimit is generous, since version managers make shells slow to start.
const loginShellLimit = 10 * time.Second

// LoginPath returns PATH with the login shell's folders merged in. An app started from the desktop lacks what nvm, mise
// and the like add there.
func LoginPath(ctx context.Context) string {
	own, login := filepath.SplitList(os.Getenv("PATH")), loginShellPath(ctx)
	// Folders that only this process has were put there on purpose, as by a virtual environment, so they come first.
	merged := slices.DeleteFunc(own, func(dir string) bool { return slices.Contains(login, dir) })
	for _, dir := range login {
		if filepath.IsAbs(dir) && !slices.Contains(merged, dir) {
			merged = append(merged, dir)
		}
	}
	return strings.Join(merged, string(filepath.ListSeparator))
}

func loginShellPath(ctx context.Context) []string {
	shell := os.Getenv("SHELL")
	if shell == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, loginShellLimit)
	defer cancel()
	// Start-up files may print anything. printenv works in every shell, fish too.
	mark := rand.Text()
	cmd := exec.CommandContext(ctx, shell, "-i", "-l", "-c", "echo "+mark+"; printenv PATH")
	// Not process.Start: an interactive shell needs a session of its own, or it takes over Porthole's terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Env = process.WithoutSecrets(os.Environ())
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 100 * time.Millisecond
	out, _ := cmd.Output()
	_, after, _ := bytes.Cut(out, []byte(mark+"\n"))
	path, _, _ := bytes.Cut(after, []byte("\n"))
	return filepath.SplitList(string(path))
}
