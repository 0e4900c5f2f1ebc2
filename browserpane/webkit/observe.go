package webkit

// #include "webkit.h"
import "C"

import (
	"strconv"
	"strings"
	"sync"

	"porthole/browserpane/engine"
)

// The functions here are called by signals.c and session.c. A view's own signals stop when it closes;
// those of its requests and downloads can come later.

//export goStatus
func goStatus(id C.uintptr_t, address, title *C.char, back, forward C.gboolean) {
	if v := views[id]; v != nil {
		v.options.Observer.StatusChanged(engine.Status{
			URL: C.GoString(address), Title: C.GoString(title), CanGoBack: back != 0, CanGoForward: forward != 0,
		})
	}
}

//export goLoad
func goLoad(id C.uintptr_t, phase C.int, address, problem *C.char) {
	v := views[id]
	load := engine.Load{Phase: engine.LoadPhase(phase), URL: C.GoString(address), Error: C.GoString(problem)}
	v.options.Observer.Loaded(load)
	if load.Phase == engine.LoadCommitted {
		v.failPending(engine.ErrDocumentGone)
	}
}

//export goNavigating
func goNavigating(id C.uintptr_t, address *C.char, decision *C.WebKitPolicyDecision) {
	var once sync.Once
	views[id].options.Observer.Navigating(C.GoString(address), engine.UnknownFrame, func(allow bool) {
		once.Do(func() {
			post(func() {
				if allow {
					C.webkit_policy_decision_use(decision)
				} else {
					C.webkit_policy_decision_ignore(decision)
				}
				C.g_object_unref(C.gpointer(decision))
			})
		})
	})
}

//export goPersonInput
func goPersonInput(id C.uintptr_t) {
	if person, ok := views[id].options.Observer.(engine.PersonObserver); ok {
		person.PersonInput()
	}
}

//export goAttended
func goAttended(id C.uintptr_t) C.gboolean {
	person, ok := views[id].options.Observer.(engine.PersonObserver)
	return cBool(ok && person.Attended())
}

//export goWantsDownload
func goWantsDownload(id C.uintptr_t, mime *C.char) C.gboolean {
	observer, ok := views[id].options.Observer.(engine.ResponseObserver)
	return cBool(ok && observer.WantsDownload(C.GoString(mime)))
}

//export goResource
func goResource(id, resource C.uintptr_t, phase C.int, method, address *C.char, status C.guint, mime, problem *C.char) {
	if v := views[id]; v != nil {
		v.options.Observer.ResourceChanged(engine.Resource{
			ID: uint64(resource), Phase: engine.ResourcePhase(phase), Method: C.GoString(method), URL: C.GoString(address),
			Status: int(status), MIME: C.GoString(mime), Error: C.GoString(problem),
			Withheld: refusedByCORS.MatchString(C.GoString(problem)),
		})
	}
}

//export goMessage
func goMessage(id C.uintptr_t, text *C.char, reply *C.WebKitScriptMessageReply, context *C.JSCContext) {
	var once sync.Once
	answer := func(answer string) {
		once.Do(func() {
			post(func() {
				var s cStrings
				defer s.free()
				C.ph_reply(reply, context, s.of(answer))
			})
		})
	}
	popup, message, _ := strings.Cut(C.GoString(text), " ")
	if number, err := strconv.Atoi(popup); err == nil {
		id = C.uintptr_t(number)
	}
	if v := views[id]; v != nil {
		v.options.Observer.Message(message, answer)
	} else {
		answer("")
	}
}

//export goDialog
func goDialog(id C.uintptr_t, kind, message, suggestion *C.char, native *C.WebKitScriptDialog) {
	var once sync.Once
	dialog := engine.Dialog{Kind: C.GoString(kind), Message: C.GoString(message), Default: C.GoString(suggestion)}
	views[id].options.Observer.Dialog(dialog, func(accept bool, text string) {
		once.Do(func() {
			post(func() {
				var s cStrings
				defer s.free()
				C.ph_answer_dialog(native, cBool(accept), s.of(text))
			})
		})
	})
}

//export goChooseFiles
func goChooseFiles(id C.uintptr_t, request *C.WebKitFileChooserRequest) C.gboolean {
	paths, handled := views[id].options.Observer.ChooseFiles()
	switch {
	case !handled:
	case len(paths) == 0:
		C.webkit_file_chooser_request_cancel(request)
	default:
		var s cStrings
		defer s.free()
		list := make([]*C.char, len(paths)+1)
		for i, path := range paths {
			// WebKit percent-decodes the path, so a literal % has to be escaped.
			list[i] = s.of(strings.ReplaceAll(path, "%", "%25"))
		}
		C.webkit_file_chooser_request_select_files(request, &list[0])
	}
	return cBool(handled)
}

//export goPopup
func goPopup(id C.uintptr_t, address *C.char) *C.PhView {
	opener := views[id]
	observer, receive := opener.options.Observer.Popup(C.GoString(address))
	if observer == nil {
		return nil
	}
	popup := &view{session: opener.session, options: opener.options}
	popup.options.Observer = observer
	popup.create(opener.c)
	receive(popup)
	return popup.c
}

//export goCloseRequested
func goCloseRequested(id C.uintptr_t) { views[id].options.Observer.CloseRequested() }

//export goCrashed
func goCrashed(id C.uintptr_t, reason *C.char) {
	views[id].crashed = true
	views[id].options.Observer.Crashed(C.GoString(reason))
	views[id].failPending(engine.ErrDocumentGone)
}

//export goDownloadStarted
func goDownloadStarted(id C.uintptr_t, address, suggested *C.char) *C.char {
	v := views[id]
	if v == nil || v.session.options.DownloadPath == nil {
		return nil
	}
	path, err := v.session.options.DownloadPath(C.GoString(suggested))
	if err != nil {
		v.options.Observer.Downloaded(engine.Download{URL: C.GoString(address), Done: true, Error: err.Error()})
		return nil
	}
	v.options.Observer.Downloaded(engine.Download{URL: C.GoString(address), Path: path})
	return C.CString(path)
}

//export goDownloadEnded
func goDownloadEnded(id C.uintptr_t, address, path, problem *C.char) {
	if v := views[id]; v != nil {
		v.options.Observer.Downloaded(engine.Download{
			URL: C.GoString(address), Path: C.GoString(path), Done: true, Error: C.GoString(problem),
		})
	}
}
