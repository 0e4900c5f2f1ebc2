package webkit

// #include "webkit.h"
import "C"

import (
	"context"
	"image"
	"unsafe"

	"porthole/browserpane/engine"
)

func (v *view) Find(ctx context.Context, text string, backwards bool) (int, error) {
	count := func(result unsafe.Pointer) int {
		if result == nil {
			return 0
		}
		return int(min(*(*C.guint)(result), engine.MostFound+1))
	}
	return viewCall(ctx, v, count, func(s *cStrings, call C.uintptr_t) {
		C.ph_find(v.c, s.of(text), cBool(backwards), engine.MostFound, call)
	})
}

func (v *view) EndFind() {
	v.do(func(*cStrings) {
		C.webkit_find_controller_search_finish(C.webkit_web_view_get_find_controller(v.c.web))
	})
}

func (v *view) ChosenFiles(ctx context.Context) ([]string, error) {
	paths := func(result unsafe.Pointer) (paths []string) {
		if list := (**C.gchar)(result); list != nil {
			for _, path := range unsafe.Slice(list, C.g_strv_length(list)) {
				paths = append(paths, C.GoString(path))
			}
		}
		return paths
	}
	return viewCall(ctx, v, paths, func(_ *cStrings, call C.uintptr_t) { C.ph_chosen_files(v.c, call) })
}

func (v *view) LastFrame(ctx context.Context) (*image.RGBA, error) {
	return viewCall(ctx, v, surfaceImage, func(_ *cStrings, call C.uintptr_t) { C.ph_last_frame(v.c, call) })
}
