package desktop

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"porthole/app/events"
	"porthole/app/workspace"
	"porthole/app/workspace/panes"
	"porthole/internal/panics"
)

var exposed []func(*shell) any

// expose lets the UI call the methods of an API type: ThreadsAPI.SetURL is api.threads.setURL. A method may take a
// context first, and may return a value, an error or both. For a *workspace.Thread or a *panes.Pane, the UI passes the
// id of a thread. Calls run concurrently.
func expose(build func(*shell) any) { exposed = append(exposed, build) }

// Bridge is the one object bound to Wails. Going through it makes every call wait for the app to start, turns a panic
// into an error, and encodes results as the generated types promise.
type Bridge struct {
	shell   *shell
	methods map[string]reflect.Value
}

func newBridge(s *shell) *Bridge {
	b := &Bridge{shell: s, methods: map[string]reflect.Value{}}
	for _, build := range exposed {
		api := reflect.ValueOf(build(s))
		area := strings.TrimSuffix(reflect.Indirect(api).Type().Name(), "API")
		for method, bound := range api.Methods() {
			b.methods[strings.ToLower(area+"."+method.Name)] = bound
		}
	}
	return b
}

// Call runs the method named area.method, with JSON for its list of arguments and for its result.
func (b *Bridge) Call(name, arguments string) (result string, err error) {
	defer panics.Recover(name, &err)
	<-b.shell.started
	if b.shell.failure != nil {
		return "", b.shell.failure
	}
	method, ok := b.methods[strings.ToLower(name)]
	if !ok {
		return "", fmt.Errorf("no method %s", name)
	}
	in, err := b.decodeArguments(method.Type(), arguments)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	var value any
	for _, out := range method.Call(in) {
		if out.Type() != reflect.TypeFor[error]() {
			value = out.Interface()
		} else if failure, failed := reflect.TypeAssert[error](out); failed {
			return "", failure
		}
	}
	encoded, err := events.Marshal(value)
	return string(encoded), err
}

func (b *Bridge) decodeArguments(method reflect.Type, arguments string) ([]reflect.Value, error) {
	var given []json.RawMessage
	if err := json.Unmarshal([]byte(arguments), &given); err != nil {
		return nil, err
	}
	var in []reflect.Value
	if method.NumIn() > 0 && method.In(0) == reflect.TypeFor[context.Context]() {
		in = append(in, reflect.ValueOf(b.shell.ctx))
	}
	if wanted := method.NumIn() - len(in); len(given) != wanted {
		return nil, fmt.Errorf("got %d arguments, want %d", len(given), wanted)
	}
	for _, data := range given {
		argument, err := b.decode(data, method.In(len(in)))
		if err != nil {
			return nil, err
		}
		in = append(in, argument)
	}
	return in, nil
}

func (b *Bridge) decode(data json.RawMessage, wanted reflect.Type) (reflect.Value, error) {
	if wanted != reflect.TypeFor[*workspace.Thread]() && wanted != reflect.TypeFor[*panes.Pane]() {
		argument := reflect.New(wanted)
		return argument.Elem(), json.Unmarshal(data, argument.Interface())
	}
	var threadID string
	if err := json.Unmarshal(data, &threadID); err != nil {
		return reflect.Value{}, err
	}
	t, err := b.shell.app.Workspace(threadID)
	if err != nil || wanted == reflect.TypeOf(t) {
		return reflect.ValueOf(t), err
	}
	pane, err := t.Pane()
	return reflect.ValueOf(pane), err
}

func (s *shell) forwardEvents() {
	s.app.Bus.Listen(func(name string, payload any) {
		encoded, err := events.Marshal(payload)
		if err != nil {
			slog.Error("cannot encode an event", "topic", name, "error", err)
			return
		}
		runtime.EventsEmit(s.ctx, "event", name, encoded)
	})
}
