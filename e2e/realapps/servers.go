package realapps

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// server stays up between edits. One that does not reload by itself is restarted for files that end in restartFor.
type server struct{ name, command, url, restartFor string }

func (p *Project) toRestart(files map[string]string) []server {
	return slices.DeleteFunc(slices.Clone(p.app.servers), func(s server) bool {
		for name := range files {
			if s.restartFor != "" && filepath.Ext(name) == s.restartFor {
				return false
			}
		}
		return true
	})
}

// start starts or restarts the server, and returns once it answers.
func (p *Project) start(ctx context.Context, s server) error {
	if stop := p.running[s.name]; stop != nil {
		stop()
	}
	path := filepath.Join(p.logs, p.Name+"."+s.name+".log")
	output, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer output.Close()

	alive, end := context.WithCancel(ctx)
	cmd := p.command(alive, "/bin/sh", "-c", "exec "+s.command)
	cmd.Stdout, cmd.Stderr = output, output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		end()
		return err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		end()
		close(ended)
	}()
	p.running[s.name] = func() { end(); <-ended }
	if err := await(alive, s.url, func(string) bool { return true }); err != nil {
		printed, _ := os.ReadFile(path)
		return fmt.Errorf("%s did not start: %w\n%s", s.name, err, printed[max(0, len(printed)-3000):])
	}
	return nil
}

// await asks for the address until it answers with a body that will do.
func await(ctx context.Context, url string, willDo func(body string) bool) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	for {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		if body, err := send(request); err == nil && willDo(body) {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", url, ctx.Err())
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func send(request *http.Request) (string, error) {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		return "", fmt.Errorf("%s: %s: %s", request.URL, response.Status, body)
	}
	return string(body), err
}
