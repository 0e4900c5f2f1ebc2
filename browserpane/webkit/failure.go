package webkit

// #include "webkit.h"
import "C"

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

var alive, fail = context.WithCancelCause(context.Background())

// Alive ends, with the reason as its cause, when WebKit has stopped for good: it aborted, or lost its virtual display.
// Every page is then reported as crashed and every call fails. Only a new process can start WebKit again.
func Alive() context.Context { return alive }

// canStartProcess catches a disk that has filled since the start, over which WebKit would abort.
func canStartProcess() error { return cmp.Or(context.Cause(alive), canWrite(runtimeDir)) }

// Every process that WebKit starts inherits this variable.
const ownerVariable = "PORTHOLE_WEBKIT_OWNER"

var ownerMark = rand.Text()

// lastComplaint returns the last line that WebKit's processes wrote to stderr.
var lastComplaint func() string

func catchFailures() error {
	output, input, err := os.Pipe()
	if err != nil {
		return err
	}
	// The question goes through the pipe too, so it is answered after everything that was written before it.
	answers := make(chan string)
	lastComplaint = func() string {
		fmt.Fprintf(input, "\n%s\n", ownerMark)
		return <-answers
	}
	go func() {
		last := ""
		for lines := bufio.NewReader(output); ; {
			line, _, err := lines.ReadLine()
			switch line = bytes.TrimSpace(line); {
			case err != nil:
				return
			case string(line) == ownerMark:
				answers <- last
			case len(line) > 0:
				last = string(line)
			}
		}
	}()
	C.ph_catch_aborts(C.int(input.Fd()))
	return nil
}

//export goAborted
func goAborted(message *C.char, onGTKThread C.gboolean) {
	reason := strings.Join(strings.Fields(C.GoString(message)), " ")
	if complaint := lastComplaint(); complaint != "" {
		reason += " Its processes last said: " + complaint
	}
	halt(cmp.Or(canWrite(runtimeDir), errors.New("WebKit stopped: "+reason)), onGTKThread != 0)
}

//export goDisplayLost
func goDisplayLost(onGTKThread C.gboolean) {
	halt(errors.New("the browser's display (Xvfb) has ended"), onGTKThread != 0)
}

// halt never returns, since its C caller would then end the process.
func halt(reason error, onGTKThread bool) {
	killChildren()
	fail(reason)
	report := func() {
		for _, v := range views {
			v.options.Observer.Crashed(reason.Error())
		}
	}
	if onGTKThread {
		report()
	} else {
		post(report)
	}
	select {}
}

// killChildren goes by the inherited variable, since a bwrap that failed half-way has lost its parent and waits for ever.
func killChildren() {
	all, _ := process.Processes()
	for _, p := range all {
		if name, _ := p.Name(); name != "bwrap" && !strings.HasPrefix(name, "WebKit") {
			continue
		}
		if environment, _ := p.Environ(); slices.Contains(environment, ownerVariable+"="+ownerMark) {
			_ = p.Kill()
		}
	}
}
