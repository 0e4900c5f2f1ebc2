package chromium

import (
	"errors"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"

	"porthole/browserpane/engine"
	"porthole/browserpane/engine/enginetest"
	"porthole/internal/leaktest"
)

const hostVariable = "PORTHOLE_TEST_HOST"

func TestMain(m *testing.M) {
	if path := os.Getenv(hostVariable); path != "" {
		e, err := Start(path)
		if err != nil {
			panic(err)
		}
		fmt.Println(e.program.dir, e.program.process.Members()[0])
		<-e.Alive().Done()
	}
	leaktest.Main(m)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T) *Engine {
	e, err := Start(must(Find("")))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

type watcher struct {
	engine.NoObserver
	loaded, crashed chan string
}

func (w watcher) Crashed(reason string) { w.crashed <- reason }

func (w watcher) Loaded(load engine.Load) {
	if load.Phase == engine.LoadFinished {
		w.loaded <- load.URL
	}
}

func TestEngine(t *testing.T) {
	t.Parallel()
	e := start(t)
	var mu sync.Mutex
	var asked []string
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		asked = append(asked, r.RequestURI)
		fmt.Fprint(w, `<!doctype html><html lang="de"><form><input name="email"><input name="city"><input type="password"></form>`)
	}))
	defer proxy.Close()
	w := watcher{loaded: make(chan string, 1), crashed: make(chan string, 1)}
	v := must(must(e.NewSession(engine.SessionOptions{Proxy: proxy.URL})).NewView(engine.ViewOptions{Observer: w, Size: image.Pt(800, 600)}))
	v.Load("http://shop.test/")
	<-w.loaded

	t.Run("suite", func(t *testing.T) { enginetest.Run(t, e) })
	t.Run("it has made no request of its own meanwhile", func(t *testing.T) {
		mu.Lock()
		defer mu.Unlock()
		if !slices.Equal(asked, []string{"http://shop.test/"}) {
			t.Errorf("it asked for %q", asked)
		}
	})
	t.Run("it listens on no port, and has its sandbox unless it is root", func(t *testing.T) {
		for _, pid := range e.program.process.Members() {
			sockets, _ := net.ConnectionsPid("tcp", int32(pid))
			if slices.ContainsFunc(sockets, func(s net.ConnectionStat) bool { return s.Status == "LISTEN" }) {
				t.Errorf("process %d has %v", pid, sockets)
			}
		}
		if slices.Contains(must(arguments("")), "--no-sandbox") != (os.Geteuid() == 0) {
			t.Error("the sandbox is wrong")
		}
	})
	t.Run("a crash is told to each page and call", func(t *testing.T) {
		for _, pid := range e.program.process.Members() {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		<-e.Alive().Done()
		if _, err := v.Call(t.Context(), `return ""`, ""); err == nil || !strings.Contains(err.Error(), "Chromium has stopped (signal: killed") {
			t.Errorf("a call got %v", err)
		}
		<-w.crashed
		e.Close()
		if _, err := os.Stat(e.program.dir); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("its folder is left: %v", err)
		}
	})
}

func TestItEndsWithAKilledPorthole(t *testing.T) {
	t.Parallel()
	host := exec.Command(os.Args[0])
	host.Env = append(os.Environ(), hostVariable+"="+must(Find("")))
	output := must(host.StdoutPipe())
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	var dir string
	var pid int32
	_, err := fmt.Fscan(output, &dir, &pid)
	if err = errors.Join(err, host.Process.Kill()); err != nil {
		t.Fatal(err)
	}
	_ = host.Wait()
	for deadline := time.Now().Add(time.Minute); ; <-time.After(20 * time.Millisecond) {
		line, _ := (&process.Process{Pid: pid}).Cmdline()
		if line == "" {
			removeAbandoned()
		}
		if _, err := os.Stat(dir); line == "" && errors.Is(err, os.ErrNotExist) {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("%q still runs, or %s is left", line, dir)
		}
	}
}

func TestABrowserThatCannotServeSaysWhy(t *testing.T) {
	for script, want := range map[string]string{
		`printf '{"id":1,"result":{"product":"Chrome/99.0.1"}}\0' >&4; exec cat <&3 >/dev/null`: "is version 99.0.1, and Porthole needs 134 or later",
		`echo '[1:1:FATAL:x.cc:1] No usable sandbox!' >&2; echo '#0 0x5' >&2; exit 3`:           "did not start: exit status 3, after it said: No usable sandbox!",
	} {
		path := filepath.Join(t.TempDir(), "browser")
		if err := os.WriteFile(path, []byte("#!/bin/sh\nhead -c 1 <&3 >/dev/null\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		if _, err := Start(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	t.Setenv(PathVariable, "/nowhere/chrome")
	if _, err := Find(""); err == nil || !strings.Contains(err.Error(), "/nowhere/chrome") {
		t.Errorf("got %v", err)
	}
}
