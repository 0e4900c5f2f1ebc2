package webkit

// #include "webkit.h"
import "C"

import (
	"context"
	"errors"
	"image"
	"strings"
	"sync"
	"unsafe"
)

var queue struct {
	sync.Mutex
	jobs []func()
}

// post runs job on GTK's thread, after those posted before it.
func post(job func()) {
	queue.Lock()
	queue.jobs = append(queue.jobs, job)
	first := len(queue.jobs) == 1
	queue.Unlock()
	if first {
		C.ph_wake()
	}
}

//export goDrain
func goDrain() {
	queue.Lock()
	jobs := queue.jobs
	queue.jobs = nil
	queue.Unlock()
	for _, job := range jobs {
		job()
	}
}

// Asynchronous C calls that have not finished. Used only on GTK's thread.
var (
	calls    = map[C.uintptr_t]func(result unsafe.Pointer, err error){}
	lastCall C.uintptr_t
)

// await starts an asynchronous C call on GTK's thread, and converts its result there.
func await[T any](ctx context.Context, convert func(unsafe.Pointer) T, start func(call C.uintptr_t) error) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	post(func() {
		lastCall++
		call := lastCall
		calls[call] = func(result unsafe.Pointer, err error) { done <- outcome{convert(result), err} }
		if err := start(call); err != nil {
			finish(call, nil, err)
		}
	})
	var none T
	select {
	case o := <-done:
		return o.value, o.err
	case <-alive.Done():
		return none, context.Cause(alive)
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

func finish(call C.uintptr_t, result unsafe.Pointer, err error) {
	if deliver, ok := calls[call]; ok {
		delete(calls, call)
		deliver(result, err)
	}
}

//export goFinish
func goFinish(call C.uintptr_t, result unsafe.Pointer, problem *C.char) {
	var err error
	if problem != nil {
		err = errors.New(C.GoString(problem))
	}
	finish(call, result, err)
}

func nothing(unsafe.Pointer) struct{} { return struct{}{} }

// surfaceImage copies a cairo image, whose pixels are premultiplied BGRA.
func surfaceImage(result unsafe.Pointer) *image.RGBA {
	if result == nil {
		return nil
	}
	surface := (*C.cairo_surface_t)(result)
	C.cairo_surface_flush(surface)
	width, height := int(C.cairo_image_surface_get_width(surface)), int(C.cairo_image_surface_get_height(surface))
	stride := int(C.cairo_image_surface_get_stride(surface))
	source := unsafe.Slice((*byte)(C.cairo_image_surface_get_data(surface)), stride*height)
	opaque := C.cairo_image_surface_get_format(surface) == C.CAIRO_FORMAT_RGB24
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		row := picture.Pix[y*picture.Stride:][:width*4]
		copy(row, source[y*stride:])
		for x := 0; x < len(row); x += 4 {
			row[x], row[x+2] = row[x+2], row[x]
			if opaque {
				row[x+3] = 0xff
			}
		}
	}
	return picture
}

// cStrings owns the C strings of one call.
type cStrings []*C.char

func (s *cStrings) of(text string) *C.char {
	c := C.CString(strings.ToValidUTF8(text, "\uFFFD"))
	*s = append(*s, c)
	return c
}

func (s *cStrings) free() {
	for _, c := range *s {
		C.free(unsafe.Pointer(c))
	}
}

func cBool(b bool) C.gboolean {
	if b {
		return 1
	}
	return 0
}
