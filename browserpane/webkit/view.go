package webkit

// #include "webkit.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"image"
	"net/url"
	"unsafe"

	"porthole/browserpane/engine"
)

type view struct {
	session *session
	options engine.ViewOptions
	// The rest belongs to GTK's thread.
	c *C.PhView
	// pending are the calls that the current document still has to answer.
	pending map[C.uintptr_t]bool
	// crashed is set while the view has no process, so that the next load starts one.
	crashed bool
}

var _ engine.Embedded = (*view)(nil)

// The open views. Used only on GTK's thread.
var (
	views    = map[C.uintptr_t]*view{}
	lastView C.uintptr_t
)

func (s *session) NewView(options engine.ViewOptions) (engine.View, error) {
	if options.Observer == nil || options.Size.X <= 0 || options.Size.Y <= 0 {
		return nil, errors.New("a view needs an observer and a size")
	}
	if err := canStartProcess(); err != nil {
		return nil, err
	}
	v := &view{session: s, options: options}
	post(func() { v.create(nil) })
	return v, nil
}

// A popup shares its opener's scripts and message handler, so each message starts with the popup's id. The script
// reads that id from the user agent, the only setting of a view that all its frames can see.
const messaging = `const sendToHost = ((popup) => (text) => webkit.messageHandlers.porthole.postMessage(popup + " " + text))(
	/ Popup\/(\d+)$/.exec(navigator.userAgent)?.[1] ?? "");`

func (v *view) create(opener *C.PhView) {
	var s cStrings
	defer s.free()
	lastView++
	agent := v.options.UserAgentSuffix
	if opener != nil {
		agent += fmt.Sprint(" Popup/", lastView)
	}
	switch size := v.options.Size; {
	case v.session.host:
		v.c = C.ph_view_adopt(lastView, C.ph_host_view())
	case v.session.context != nil:
		v.c = C.ph_view_new(lastView, v.session.context, opener, C.int(size.X), C.int(size.Y), s.of(agent))
	default:
		return
	}
	views[lastView] = v
	v.pending = map[C.uintptr_t]bool{}
	if opener == nil {
		C.ph_add_scripts(v.c, s.of("{"+messaging+v.options.IsolatedScript+"\n}"), s.of(v.options.PageScript))
	}
	if v.session.host {
		address := C.GoString(C.webkit_web_view_get_uri(v.c.web))
		v.options.Observer.Loaded(engine.Load{Phase: engine.LoadCommitted, URL: address})
		v.options.Observer.Loaded(engine.Load{Phase: engine.LoadFinished, URL: address})
		v.options.Observer.StatusChanged(engine.Status{URL: address})
	}
}

// do runs job on GTK's thread, unless the view has been closed by then.
func (v *view) do(job func(s *cStrings)) {
	post(func() {
		if v.c != nil {
			var s cStrings
			defer s.free()
			job(&s)
		}
	})
}

// viewCall is await for a call to a page. It fails when the document goes away, since WebKit would never answer it.
func viewCall[T any](ctx context.Context, v *view, convert func(unsafe.Pointer) T, start func(*cStrings, C.uintptr_t)) (T, error) {
	var id C.uintptr_t
	return await(ctx, func(result unsafe.Pointer) T {
		delete(v.pending, id)
		return convert(result)
	}, func(call C.uintptr_t) error {
		if v.c == nil {
			return engine.ErrClosed
		}
		var s cStrings
		defer s.free()
		id, v.pending[call] = call, true
		start(&s, call)
		return nil
	})
}

func (v *view) failPending(err error) {
	for call := range v.pending {
		finish(call, nil, err)
	}
}

func (v *view) Load(address string) {
	v.do(func(s *cStrings) {
		if v.crashed {
			if err := canStartProcess(); err != nil {
				v.options.Observer.Crashed(err.Error())
				return
			}
		}
		v.crashed = false
		C.webkit_web_view_load_uri(v.c.web, s.of(address))
	})
}

// travel names the entry, since WebKit's own Back and Forward skip those that a script added some time after a click.
func (v *view) travel(by C.gint) {
	v.do(func(*cStrings) {
		if entry := C.webkit_back_forward_list_get_nth_item(C.webkit_web_view_get_back_forward_list(v.c.web), by); entry != nil {
			C.webkit_web_view_go_to_back_forward_list_item(v.c.web, entry)
		}
	})
}

func (v *view) Back()    { v.travel(-1) }
func (v *view) Forward() { v.travel(1) }
func (v *view) Reload()  { v.do(func(*cStrings) { C.webkit_web_view_reload(v.c.web) }) }
func (v *view) Stop()    { v.do(func(*cStrings) { C.webkit_web_view_stop_loading(v.c.web) }) }

func (v *view) Call(ctx context.Context, body, arg string) (string, error) {
	text := func(result unsafe.Pointer) string { return C.GoString((*C.char)(result)) }
	return viewCall(ctx, v, text, func(s *cStrings, call C.uintptr_t) { C.ph_call(v.c, s.of(body), s.of(arg), call) })
}

func (v *view) Picture(ctx context.Context, wholeDocument bool) (*image.RGBA, error) {
	return viewCall(ctx, v, surfaceImage, func(_ *cStrings, call C.uintptr_t) {
		C.ph_picture(v.c, cBool(wholeDocument), call)
	})
}

func (v *view) PrintPDF(ctx context.Context, path string) error {
	uri := url.URL{Scheme: "file", Path: path}
	_, err := viewCall(ctx, v, nothing, func(s *cStrings, call C.uintptr_t) { C.ph_print(v.c, s.of(uri.String()), call) })
	return err
}

func (v *view) Show(r image.Rectangle) {
	v.do(func(*cStrings) { C.ph_show(v.c, C.int(r.Min.X), C.int(r.Min.Y), C.int(r.Dx()), C.int(r.Dy())) })
}

func (v *view) Hide()  { v.do(func(*cStrings) { C.ph_hide(v.c) }) }
func (v *view) Blur()  { v.do(func(*cStrings) { C.ph_blur(v.c) }) }
func (v *view) Focus() { v.do(func(*cStrings) { C.ph_focus(v.c) }) }

func (v *view) FixSize(size image.Point) {
	v.do(func(*cStrings) { C.ph_fix_size(v.c, C.int(size.X), C.int(size.Y)) })
}

func (v *view) SetPageScript(script string) {
	v.do(func(s *cStrings) { C.ph_set_page_script(v.c, s.of(script)) })
}

func (v *view) SetZoom(factor float64) {
	v.do(func(*cStrings) { C.webkit_web_view_set_zoom_level(v.c.web, C.gdouble(factor)) })
}

func (v *view) ShowInspector() {
	v.do(func(*cStrings) {
		// Switched on only now: with it, WebKit keeps every console argument and stack alive.
		C.webkit_settings_set_enable_developer_extras(C.webkit_web_view_get_settings(v.c.web), 1)
		C.webkit_web_inspector_show(C.webkit_web_view_get_inspector(v.c.web))
	})
}

func (v *view) Terminate() {
	v.do(func(*cStrings) { C.webkit_web_view_terminate_web_process(v.c.web) })
}

func (v *view) Close() {
	v.do(func(*cStrings) {
		v.failPending(engine.ErrClosed)
		delete(views, v.c.id)
		C.ph_view_close(v.c)
		v.c = nil
	})
}
