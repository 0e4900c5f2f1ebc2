package chromium

import (
	"context"
	_ "embed" // for link.js
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/page"
	js "github.com/chromedp/cdproto/runtime"

	"porthole/browserpane/engine"
)

const (
	worldName  = "porthole"
	scriptName = "porthole-script"
	// The browser holds back all that is sent to a page while a navigation waits for its server. After this long, a call
	// is told that its document is gone, so that a slow server is not taken for a hung page.
	heldCallPatience = 400 * time.Millisecond
)

//go:embed link.js
var link string

// scripts is what a view knows of its isolated worlds.
type scripts struct {
	// contexts holds the unique id of each frame's world. world is the main frame's, or empty between two documents.
	contexts map[js.ExecutionContextID]string
	world    string
	calls    map[*pendingCall]bool
	// unsent are those of calls that wait for the world, in order.
	unsent []*pendingCall
	// pageScript names the one in force, once the browser has answered. pageScripts counts all that were set.
	pageScript  page.ScriptIdentifier
	pageScripts int
}

// A pendingCall is a command that only the current document can answer.
type pendingCall struct {
	send func()
	fail func(error)
	sent bool
}

func (v *view) addScripts() {
	tell(v.endpoint, js.Enable, cdp.Empty{})
	// With Runtime on, each console line and error would otherwise come with a deep stack.
	tell(v.endpoint, js.SetMaxCallStackSizeToCapture, js.SetMaxCallStackSizeToCaptureParams{})
	tell(v.endpoint, js.AddBinding, js.AddBindingParams{Name: "portholeBinding", ExecutionContextName: worldName})
	tell(v.endpoint, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source:    link + "{const sendToHost = portholeLink.send;" + v.options.IsolatedScript + "\n}",
		WorldName: worldName, RunImmediately: new(true),
	})
	v.addPageScript(v.isPopup)
}

func (v *view) SetPageScript(script string) {
	v.do(func() {
		v.options.PageScript = script
		v.addPageScript(false)
	})
}

func (v *view) addPageScript(atOnce bool) {
	remove := func(id page.ScriptIdentifier) {
		if id != "" {
			tell(v.endpoint, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: id})
		}
	}
	remove(v.pageScript)
	v.pageScripts++
	v.pageScript = ""
	number := v.pageScripts
	params := page.AddScriptToEvaluateOnNewDocumentParams{Source: v.options.PageScript + "\n//# sourceURL=" + scriptName, RunImmediately: &atOnce}
	ask(v.endpoint, page.AddScriptToEvaluateOnNewDocument, params, func(added page.AddScriptToEvaluateOnNewDocumentResult, _ error) {
		if number == v.pageScripts {
			v.pageScript = added.Identifier
		} else {
			remove(added.Identifier)
		}
	})
}

func (v *view) contextCreated(e js.EventExecutionContextCreated) {
	var of struct {
		FrameID cdp.FrameID `json:"frameId"`
	}
	if e.Context.Name != worldName || jsonv2.Unmarshal(e.Context.AuxData, &of) != nil {
		return
	}
	v.contexts[e.Context.ID] = e.Context.UniqueID
	if of.FrameID == v.main {
		v.world = e.Context.UniqueID
		v.sendCalls()
	}
}

func (v *view) contextDestroyed(e js.EventExecutionContextDestroyed) {
	for id, unique := range v.contexts {
		if unique == e.ExecutionContextUniqueID {
			delete(v.contexts, id)
		}
	}
	if v.world == e.ExecutionContextUniqueID {
		v.world = ""
	}
}

func (v *view) contextsCleared(js.EventExecutionContextsCleared) {
	clear(v.contexts)
	v.world = ""
}

func (v *view) bindingCalled(e js.EventBindingCalled) {
	world, ours := v.contexts[e.ExecutionContextID]
	kind, text, _ := strings.Cut(e.Payload, " ")
	id, err := strconv.Atoi(kind)
	switch {
	case !ours:
	case kind == "title":
		v.status.Title = text
		v.reportStatus()
	case kind == "external":
		v.options.Observer.Navigating(text, engine.MainFrame, func(bool) {})
	case kind == "0": // nothing waits for a reply
		v.options.Observer.Message(text, func(string) {})
	case err == nil:
		var once sync.Once
		v.options.Observer.Message(text, func(reply string) {
			once.Do(func() {
				v.atOnce(func() {
					tell(v.endpoint, js.CallFunctionOn, js.CallFunctionOnParams{
						FunctionDeclaration: "(id, text) => portholeLink.reply(id, text)", UniqueContextID: world, Arguments: values(id, reply),
						UserGesture: new(reply != ""),
					})
				})
			})
		})
	}
}

func values(list ...any) (arguments []*js.CallArgument) {
	for _, value := range list {
		data, _ := jsonv2.Marshal(value, lenient) // they are strings and numbers
		arguments = append(arguments, &js.CallArgument{Value: data})
	}
	return arguments
}

// askDocument is ask for a command that fails when the document goes away. params is called once it has its world.
func askDocument[P, R any](v *view, c cdp.Command[P, R], params func() P, then func(R, error)) {
	var none R
	if err := v.unusable(); err != nil {
		then(none, err)
		return
	}
	pending := &pendingCall{}
	end := func(result R, err error) {
		if v.calls[pending] {
			delete(v.calls, pending)
			then(result, err)
		}
	}
	pending.fail = func(err error) { end(none, err) }
	pending.send = func() {
		ask(v.endpoint, c, params(), func(result R, err error) {
			if refusal, ok := errors.AsType[*protocolError](err); ok && isAboutLeaving(refusal.Message) {
				err = engine.ErrDocumentGone
			}
			v.afterStatus(func() { end(result, err) })
		})
	}
	v.calls[pending], v.unsent = true, append(v.unsent, pending)
	v.sendCalls()
	v.limitHeldCall(pending)
}

func isAboutLeaving(refusal string) bool {
	for _, words := range []string{"ontext", "navigated or closed", "crashed", "was collected", "active page", "Session with given id"} {
		if strings.Contains(refusal, words) {
			return true
		}
	}
	return false
}

func (v *view) sendCalls() {
	for ; v.world != "" && len(v.unsent) > 0; v.unsent = v.unsent[1:] {
		if pending := v.unsent[0]; v.calls[pending] {
			pending.sent = true
			pending.send()
		}
	}
}

func (v *view) limitHeldCall(pending *pendingCall) {
	n := v.navigations[v.main]
	if n == nil {
		return
	}
	time.AfterFunc(heldCallPatience, func() {
		v.atOnce(func() {
			switch {
			case v.navigations[v.main] != n || !v.calls[pending]:
			case v.inDialog:
				v.limitHeldCall(pending)
			case !n.answered: // once it is, only the page's process is waited for
				pending.fail(engine.ErrDocumentGone)
			}
		})
	})
}

// failCalls fails the calls that have been sent, or all.
func (v *view) failCalls(err error, all bool) {
	var lost []*pendingCall
	for pending := range v.calls {
		if all || pending.sent {
			lost = append(lost, pending)
		}
	}
	for _, pending := range lost {
		pending.fail(err)
	}
}

// inDocument is askDocument for any other goroutine. It comes after the view's earlier jobs.
func inDocument[P, R any](ctx context.Context, v *view, c cdp.Command[P, R], params func() P) (R, error) {
	return await(ctx, v.endpoint.conn, func(done func(R, error)) {
		v.enqueue(func() { askDocument(v, c, params, done) })
	})
}

func (v *view) function(body, arg string) func() js.CallFunctionOnParams {
	arguments := values(arg)
	return func() js.CallFunctionOnParams {
		return js.CallFunctionOnParams{
			FunctionDeclaration: "async (arg) => { try { " + body + "\n} finally { portholeLink.noteTitle() } }",
			Arguments:           arguments, UniqueContextID: v.world, AwaitPromise: new(true), ReturnByValue: new(true),
			UserGesture: new(body != ""), // as in WebKit; a hidden file input needs it
		}
	}
}

func (v *view) Call(ctx context.Context, body, arg string) (text string, _ error) {
	answer, err := inDocument(ctx, v, js.CallFunctionOn, v.function(body, arg))
	switch thrown := answer.ExceptionDetails; {
	case err != nil:
		return "", err
	case thrown != nil && thrown.Exception != nil:
		return "", errors.New(thrown.Exception.Description)
	case thrown != nil:
		return "", errors.New(thrown.Text)
	}
	if err := jsonv2.Unmarshal(answer.Result.Value, &text, lenient); err != nil {
		return "", fmt.Errorf("the script returned no string: %w", err)
	}
	return text, nil
}
