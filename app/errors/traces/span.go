package traces

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"

	"porthole/browserpane/history"
)

// A Span is what Porthole keeps of one.
type Span struct {
	Trace      string
	Start, End time.Time
	Query      string // the SQL, for a database call
	Error      string
	Exceptions []string // each with its stack trace, if it has one

	server               bool
	method, path, status string
}

func (s Span) size() int {
	return len(s.Trace) + len(s.Query) + len(s.Error) + len(strings.Join(s.Exceptions, "")) + len(s.method) + len(s.path) + len(s.status)
}

func spansOf(export *tracepb.TracesData, fromJSON bool) []Span {
	var spans []Span
	for _, resource := range export.GetResourceSpans() {
		for _, scope := range resource.GetScopeSpans() {
			for _, raw := range scope.GetSpans() {
				span := convert(raw)
				if fromJSON { // OTLP's JSON has ids in hex, which protojson has read as base64
					span.Trace = strings.ToLower(base64.StdEncoding.EncodeToString(raw.GetTraceId()))
				}
				if span.server || span.Query != "" || len(span.Exceptions) > 0 {
					spans = append(spans, span)
				}
			}
		}
	}
	return spans
}

// convert reads the present names of the semantic conventions, and the older ones that many libraries still send.
func convert(raw *tracepb.Span) Span {
	attributes := raw.GetAttributes()
	span := Span{
		Trace:  hex.EncodeToString(raw.GetTraceId()),
		Start:  time.Unix(0, int64(raw.GetStartTimeUnixNano())),
		End:    time.Unix(0, int64(raw.GetEndTimeUnixNano())),
		Query:  attribute(attributes, "db.query.text", "db.statement"),
		server: raw.GetKind() == tracepb.Span_SPAN_KIND_SERVER,
		method: attribute(attributes, "http.request.method", "http.method"),
		status: attribute(attributes, "http.response.status_code", "http.status_code"),
	}
	if u, err := url.Parse(attribute(attributes, "url.path", "http.target", "url.full", "http.url")); err == nil {
		span.path = u.Path
	}
	if status := raw.GetStatus(); status.GetCode() == tracepb.Status_STATUS_CODE_ERROR {
		span.Error = cmp.Or(status.GetMessage(), "failed")
	}
	for _, event := range raw.GetEvents() {
		if about := event.GetAttributes(); event.GetName() == "exception" {
			text := attribute(about, "exception.type") + ": " + attribute(about, "exception.message") + "\n" + attribute(about, "exception.stacktrace")
			span.Exceptions = append(span.Exceptions, strings.Trim(text, ": \n"))
		}
	}
	return span
}

func attribute(attributes []*commonpb.KeyValue, names ...string) string {
	for _, name := range names {
		for _, a := range attributes {
			if a.GetKey() != name {
				continue
			}
			if number, ok := a.GetValue().GetValue().(*commonpb.AnyValue_IntValue); ok {
				return strconv.FormatInt(number.IntValue, 10)
			}
			return a.GetValue().GetStringValue()
		}
	}
	return ""
}

const (
	// exportDelay is how long after a request its spans may still arrive: SDKs send a batch every five seconds.
	exportDelay = 6 * time.Second
	// A server whose spans have never arrived most likely has no SDK, and is given only this long.
	firstExportDelay = time.Second
	clockSlack       = 50 * time.Millisecond
)

// Of returns the spans of the trace in which a server answered e, in order. It waits for those still on their way.
func (r *Receiver) Of(ctx context.Context, e history.Request) []Span {
	for {
		spans, arrived := r.current()
		if trace := traceOf(spans, e); trace != "" {
			spans = slices.DeleteFunc(spans, func(s Span) bool { return s.Trace != trace })
			slices.SortStableFunc(spans, func(a, b Span) int { return a.Start.Compare(b.Start) })
			return spans
		}
		delay := exportDelay
		if len(spans) == 0 {
			delay = firstExportDelay
		}
		select {
		case <-arrived:
		case <-time.After(time.Until(e.Ended.Add(delay))):
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

// traceOf goes by the request's traceparent where the server kept to it, and else by what was asked and when.
// A proxy in between, such as Vite's, may have cut a prefix off the path.
func traceOf(spans []Span, e history.Request) string {
	parent := strings.Split(e.RequestHeaders.Get("Traceparent")+"-", "-")[1]
	var nearest Span
	for _, s := range spans {
		switch {
		case !s.server:
		case s.Trace == parent:
			return parent
		case s.method != e.Method, s.status != "" && s.status != strconv.Itoa(e.Status):
		case s.path == "", s.path != e.Address().Path && (s.path == "/" || !strings.HasSuffix(e.Address().Path, s.path)):
		case s.Start.Before(e.Started.Add(-clockSlack)), s.Start.After(e.Ended.Add(clockSlack)):
		case nearest.Trace == "" || s.End.Sub(e.Ended).Abs() < nearest.End.Sub(e.Ended).Abs():
			nearest = s
		}
	}
	return nearest.Trace
}

// exportGap is a little more than the delay that [Receiver.Env] asks of an SDK.
const exportGap = 250 * time.Millisecond

// Queries returns what counts the SQL statements that began between two moments. It waits for those still on their way.
func (r *Receiver) Queries(ctx context.Context) func(from, to time.Time) int {
	spans, _ := r.current()
	if len(spans) > 0 {
		select {
		case <-time.After(exportGap):
		case <-ctx.Done():
		}
		spans, _ = r.current()
	}
	return func(from, to time.Time) (n int) {
		for _, s := range spans {
			if s.Query != "" && s.Start.After(from) && s.Start.Before(to) {
				n++
			}
		}
		return n
	}
}
