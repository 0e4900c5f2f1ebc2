package webkit

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
)

// A virtualDisplay is an Xvfb that only this process and its children can reach, and that never outlives it.
type virtualDisplay struct {
	name, authority string
	server          *exec.Cmd
	ended           chan struct{}
}

// The number is random: Xvfb would pick the lowest free one, and an X server that is exiting may still delete its socket.
func startVirtualDisplay() (d *virtualDisplay, err error) {
	for range 4 {
		if d, err = startXvfb(fmt.Sprint(":", 1000+mathrand.N(50_000))); err == nil || errors.Is(err, exec.ErrNotFound) {
			break
		}
	}
	return d, err
}

func startXvfb(name string) (*virtualDisplay, error) {
	path, err := exec.LookPath("Xvfb")
	if err != nil {
		// Agents often start their tools with a PATH of their own.
		if path, err = exec.LookPath("/usr/bin/Xvfb"); err != nil {
			return nil, exec.ErrNotFound
		}
	}
	authority, err := writeAuthority()
	if err != nil {
		return nil, cannotWrite(os.TempDir(), err)
	}
	d := &virtualDisplay{name: name, authority: authority, ended: make(chan struct{})}
	var complaints bytes.Buffer
	// Without GLX, Xvfb loads no software renderer, which is most of its start-up time and memory.
	// The screen can be small, since views are placed outside it.
	d.server = exec.Command(path, name, "-displayfd", "1", "-auth", authority, "-screen", "0", "1280x720x24", "-dpi", "96",
		"-nolisten", "tcp", "-extension", "GLX", "-noreset")
	d.server.Env = []string{"PATH=/usr/bin:/bin"}
	d.server.Stderr = &complaints
	d.server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	output, err := d.server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	ready := make(chan bool, 1)
	go func() {
		// Pdeathsig fires when the thread that started Xvfb exits, so that thread is kept alive.
		runtime.LockOSThread()
		defer close(d.ended)
		defer close(ready)
		if err := d.server.Start(); err != nil {
			complaints.WriteString(err.Error())
			return
		}
		if _, err := bufio.NewReader(output).ReadString('\n'); err == nil {
			ready <- true
		}
		_ = d.server.Wait()
	}()
	if !<-ready {
		_ = os.Remove(authority)
		return nil, fmt.Errorf("Xvfb did not start: %s", strings.TrimSpace(complaints.String()))
	}
	return d, nil
}

// writeAuthority writes an Xauthority file whose one random cookie is good for any display number.
func writeAuthority() (string, error) {
	file, err := os.CreateTemp("", "porthole-xauth-")
	if err != nil {
		return "", err
	}
	defer file.Close()
	const scheme = "MIT-MAGIC-COOKIE-1"
	entry := []byte{0xff, 0xff, 0, 0, 0, 0, 0, byte(len(scheme))}
	entry = append(entry, scheme...)
	entry = append(entry, 0, 16)
	entry = append(entry, rand.Text()[:16]...)
	if _, err = file.Write(entry); err != nil {
		_ = os.Remove(file.Name())
	}
	return file.Name(), err
}

func (d *virtualDisplay) stop() {
	if d == nil {
		return
	}
	_ = d.server.Process.Signal(syscall.SIGTERM)
	<-d.ended
	_ = os.Remove(d.authority)
}
