package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"testing"

	"porthole/app/core"
	"porthole/app/desktop"
	"porthole/app/home"
	"porthole/browserpane/browsertest"
)

const windowArgument = "-porthole-window"

// Main must be the TestMain of a package that opens windows. A process can show only one, so each window is the test
// binary started again. It also checks that the tests left nothing running.
func Main(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == windowArgument {
		if err := host(os.Args[2], os.Args[3]); err != nil {
			log.Fatal(err)
		}
		return
	}
	var err error
	if toolsDir, err = os.MkdirTemp("", "porthole-tools"); err != nil {
		log.Fatal(err)
	}
	browsertest.Main(m, func() { os.RemoveAll(toolsDir) })
}

// host runs the app as the porthole command does, and answers the test on a socket.
func host(socket, project string) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	app, err := core.Open(dirs)
	if err != nil {
		return err
	}
	core.Started.Subscribe(app.Bus, func(struct{}) {
		listener, err := net.Listen("unix", socket)
		if err != nil {
			log.Fatal(err)
		}
		go http.Serve(listener, answer(app)) //nolint:errcheck // it runs until the process ends
	})
	return desktop.Show(ctx, app, project)
}

var remoteFunctions []func(context.Context, *core.App, []byte) (any, error)

func answer(app *core.App) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		index, _ := strconv.Atoi(r.URL.Path[1:])
		argument, _ := io.ReadAll(r.Body)
		result, err := remoteFunctions[index](r.Context(), app, argument)
		if err == nil {
			err = json.NewEncoder(w).Encode(result)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}
}

// Remote is a function that runs in the window's process. Its argument and result travel as JSON.
type Remote[Argument, Result any] struct{ index int }

// InApp declares a Remote. Call it for a package-level variable, so that both processes know the function.
func InApp[Argument, Result any](function func(context.Context, *core.App, Argument) (Result, error)) Remote[Argument, Result] {
	remoteFunctions = append(remoteFunctions, func(ctx context.Context, app *core.App, data []byte) (any, error) {
		var argument Argument
		if err := json.Unmarshal(data, &argument); err != nil {
			return nil, err
		}
		return function(ctx, app, argument)
	})
	return Remote[Argument, Result]{len(remoteFunctions) - 1}
}

// Call runs the function, and ends the test if it fails.
func (r Remote[Argument, Result]) Call(w *Window, argument Argument) Result {
	w.t.Helper()
	result, err := r.Try(w, argument)
	if err != nil {
		w.t.Fatal(err)
	}
	return result
}

// Try runs the function.
func (r Remote[Argument, Result]) Try(w *Window, argument Argument) (result Result, err error) {
	data, err := json.Marshal(argument)
	if err != nil {
		return result, err
	}
	response, err := w.client.Post(fmt.Sprint("http://window/", r.index), "application/json", bytes.NewReader(data))
	if err != nil {
		return result, err
	}
	defer response.Body.Close()
	if data, err = io.ReadAll(response.Body); err != nil {
		return result, err
	}
	if response.StatusCode != http.StatusOK {
		return result, errors.New(string(bytes.TrimSpace(data)))
	}
	err = json.Unmarshal(data, &result)
	return result, err
}
