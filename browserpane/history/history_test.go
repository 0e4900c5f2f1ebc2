package history

import (
	"fmt"
	"slices"
	"testing"
)

func TestNoFloodOfErrorsDisplacesAFault(t *testing.T) {
	t.Parallel()
	var h History
	crash, write := &Request{Method: "GET", URL: "/crash", Status: 500}, &Request{Method: "POST", URL: "/save"}
	h.AddRequest(crash)
	h.AddRequest(write)
	h.AddConsole(ConsoleEntry{Level: "error", Text: "thrown", Uncaught: true})
	h.AddEvent(Event{Kind: OverlayEvent, Text: "broken"})
	for n := range 5 * MaxRequests {
		h.AddRequest(&Request{Method: "GET", URL: fmt.Sprint("/missing/", n), Status: 404})
		h.AddRequest(&Request{Method: "GET", URL: fmt.Sprint("/known?", n), Status: 503})
		h.AddConsole(ConsoleEntry{Level: "error", Text: fmt.Sprint(n)})
		h.AddEvent(Event{Kind: AlertEvent, Text: fmt.Sprint(n)})
	}
	requests, console, events := h.Requests(0), h.Console(0), h.Events(0)
	if !slices.Contains(requests, crash) || !slices.Contains(requests, write) || !console[0].Uncaught || events[0].Kind != OverlayEvent {
		t.Errorf("the oldest kept are %+v, %+v, %+v and %+v", requests[0], requests[1], console[0], events[0])
	}
	if len(requests) > MaxRequests*5/4 || len(console) > MaxConsoleEntries*5/4 || len(events) > MaxEvents*5/4 {
		t.Errorf("kept %d requests, %d lines and %d events", len(requests), len(console), len(events))
	}
}
