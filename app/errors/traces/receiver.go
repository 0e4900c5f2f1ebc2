// Package traces receives OpenTelemetry spans (OTLP over HTTP, on loopback) and finds those of one request.
package traces

import (
	"compress/gzip"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

const (
	maxExport = 32 << 20
	keptSpans = 20_000
	keptBytes = 32 << 20
)

// A Receiver keeps the latest spans that servers have sent.
type Receiver struct {
	url    string
	server *http.Server

	mu      sync.Mutex
	spans   []Span
	size    int
	arrived chan struct{} // closed and replaced at each export
}

// Listen receives at address, or on any free loopback port if that one is taken.
func Listen(address string) (*Receiver, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return nil, err
		}
	}
	r := &Receiver{url: "http://" + listener.Addr().String(), arrived: make(chan struct{})}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/{signal}", r.receive)
	r.server = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go r.server.Serve(listener) //nolint:errcheck // it returns only when closed
	return r, nil
}

// URL is the value for OTEL_EXPORTER_OTLP_ENDPOINT.
func (r *Receiver) URL() string { return r.url }

// Close stops receiving.
func (r *Receiver) Close() { _ = r.server.Close() }

// Env returns the standard variables that make a server's SDK send its spans here, promptly.
func (r *Receiver) Env(service string) []string {
	return []string{
		"OTEL_EXPORTER_OTLP_ENDPOINT=" + r.url,
		"OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
		"OTEL_TRACES_EXPORTER=otlp",
		"OTEL_BSP_SCHEDULE_DELAY=100",
		"OTEL_SERVICE_NAME=" + service,
	}
}

func (r *Receiver) receive(w http.ResponseWriter, request *http.Request) {
	// What arrives here is shown to agents, so a web page must not be able to write it.
	if request.Header.Get("Origin") != "" {
		http.Error(w, "Porthole takes spans from servers, not from pages", http.StatusForbidden)
		return
	}
	isJSON := strings.Contains(request.Header.Get("Content-Type"), "json")
	// Metrics and logs are accepted and dropped, so that an SDK does not fill the server's output with complaints.
	if request.PathValue("signal") == "traces" {
		export, err := decode(request, isJSON)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.keep(spansOf(export, isJSON))
	}
	if isJSON {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, "{}")
	} else {
		w.Header().Set("Content-Type", "application/x-protobuf")
	}
}

// decode reads an export request. TracesData has the same form, and does not bring in gRPC.
func decode(request *http.Request, isJSON bool) (export *tracepb.TracesData, err error) {
	body := request.Body
	if request.Header.Get("Content-Encoding") == "gzip" {
		if body, err = gzip.NewReader(body); err != nil {
			return nil, err
		}
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, body, maxExport))
	if err != nil {
		return nil, err
	}
	export = new(tracepb.TracesData)
	if isJSON {
		return export, protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data, export)
	}
	return export, proto.Unmarshal(data, export)
}

func (r *Receiver) keep(spans []Span) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, span := range spans {
		r.spans, r.size = append(r.spans, span), r.size+span.size()
	}
	for len(r.spans) > keptSpans || r.size > keptBytes {
		r.size -= r.spans[0].size()
		r.spans[0], r.spans = Span{}, r.spans[1:]
	}
	close(r.arrived)
	r.arrived = make(chan struct{})
}

func (r *Receiver) current() ([]Span, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.spans), r.arrived
}
