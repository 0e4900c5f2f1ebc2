package webkit

// #include "webkit.h"
import "C"

// WindowIsActive says whether the application's window has the keyboard, in its own view or in a pane.
func (e *Engine) WindowIsActive() bool {
	active := make(chan bool, 1)
	post(func() {
		windows := C.gtk_window_list_toplevels()
		defer C.g_list_free(windows)
		found := false
		for each := windows; each != nil; each = each.next {
			found = found || C.gtk_window_is_active((*C.GtkWindow)(each.data)) != 0
		}
		active <- found
	})
	return <-active
}
