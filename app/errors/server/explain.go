package server

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"porthole/app/project"
	"porthole/browserpane/history"
	"porthole/internal/text"
)

// outputLag is how long after its response a server may still be writing about a request.
const outputLag = 300 * time.Millisecond

func (s *Errors) describe(ctx context.Context, f failure) string {
	return "Server error: " + s.label(f.request) + times(f.count) + "\n" + s.Explain(ctx, f.request)
}

// Explain gives a request, its response, and the server's side of it.
func (s *Errors) Explain(ctx context.Context, e history.Request) string {
	shown := s.options.Redactor.RedactRequest(e)
	request := e.Method + " " + shown.URL
	for _, name := range slices.Sorted(maps.Keys(shown.RequestHeaders)) {
		if !routineHeader.MatchString(name) {
			request += "\n" + name + ": " + strings.Join(shown.RequestHeaders[name], ", ")
		}
	}
	body, response := shown.RequestBody.Text, shown.ResponseBody.Text
	if body == "" && e.RequestBody.Text != "" {
		body = "(binary data)"
	}
	// Vite sends its error page without a type.
	if strings.Contains(cmp.Or(e.ResponseHeaders.Get("Content-Type"), http.DetectContentType([]byte(response))), "html") {
		response = s.options.Redactor.Redact(textOf(response))
	}
	return strings.ToValidUTF8(section("Request", strings.TrimSpace(request+"\n\n"+text.Clip(body, 2000)))+
		section(fmt.Sprint("Response ", e.Status), cmp.Or(strings.TrimSpace(text.Clip(response, 2000)), "(no body)"))+
		s.ServerSide(ctx, e), "\ufffd")
}

var routineHeader = regexp.MustCompile(`(?i)^(sec-|accept-|user-agent|connection|content-length|host|origin|priority|traceparent|upgrade-insecure|proxy-|cache-control|pragma)`)

// ServerSide gives what the server printed, queried and mailed while it answered e. Of a source that the project
// lacks, it says how to get it.
func (s *Errors) ServerSide(ctx context.Context, e history.Request) string {
	s.options.Redactor.RedactRequest(e)
	select {
	case <-time.After(time.Until(e.Ended.Add(outputLag))):
	case <-ctx.Done():
	}
	config, err := project.Load(s.options.Dir)
	text := s.output(e) + s.trace(ctx, e) + s.mail(ctx, config.Mailpit, e)
	if err != nil {
		text += "\nThe project's settings could not be read: " + err.Error() + "\n"
	}
	return strings.TrimRight(text, "\n")
}

func section(title, body string) string {
	return "\n" + title + ":\n  " + strings.ReplaceAll(body, "\n", "\n  ") + "\n"
}

// quote redacts before it shortens, so that a cut cannot leave the beginning of a secret.
func (s *Errors) quote(text string) string { return excerpt(s.options.Redactor.Redact(text)) }

func (s *Errors) output(e history.Request) string {
	from, to := e.Started.Add(-outputLag), e.Ended.Add(outputLag)
	text := ""
	outputs := s.options.Servers.Outputs(s.options.Dir)
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		var lines []string
		for _, line := range outputs[name].Lines() {
			if line.At.After(from) && line.At.Before(to) {
				lines = append(lines, line.Text)
			}
		}
		if len(lines) > 0 {
			text += section(fmt.Sprintf("Output of the server %q", name), s.quote(strings.Join(lines, "\n")))
		}
	}
	logs := s.logs.written(e.Started, to)
	for _, name := range slices.Sorted(maps.Keys(logs)) {
		if logs[name] != "" {
			text += section("Log "+name, s.quote(logs[name]))
		}
	}
	switch {
	case text != "":
		return text
	case len(outputs) > 0 || len(logs) > 0:
		return section("Server output", "Nothing at that moment.")
	}
	return section("Server output", `Not available. Start the server from Porthole, or name its log files under "logs" in `+project.ConfigFile+".")
}

func (s *Errors) trace(ctx context.Context, e history.Request) string {
	if s.options.Traces == nil {
		return ""
	}
	spans := s.options.Traces.Of(ctx, e)
	if len(spans) == 0 {
		return section("SQL and exceptions", "Not available. Add the OpenTelemetry SDK to the server, and start it from Porthole or with OTEL_EXPORTER_OTLP_ENDPOINT="+s.options.Traces.URL()+".")
	}
	var queries, exceptions []string
	for _, span := range spans {
		if span.Query != "" {
			query := text.Clip(s.options.Redactor.Redact(strings.Join(strings.Fields(span.Query), " ")), 1000)
			if span.Error != "" {
				query += "\n  failed: " + text.Clip(s.options.Redactor.Redact(span.Error), 500)
			}
			queries = append(queries, query)
		}
		for _, exception := range span.Exceptions {
			if exception = s.quote(exception); !slices.Contains(exceptions, exception) && len(exceptions) < 3 {
				exceptions = append(exceptions, exception)
			}
		}
	}
	const shown = 20
	if earlier := len(queries) - shown; earlier > 0 {
		queries = append([]string{fmt.Sprintf("… %d earlier statements", earlier)}, queries[earlier:]...)
	}
	text := section("SQL", cmp.Or(strings.Join(queries, "\n"), "None in this request's trace."))
	if len(exceptions) > 0 {
		text += section("Exceptions", strings.Join(exceptions, "\n\n"))
	}
	return text
}

var errorHeading = regexp.MustCompile(`\b(ERROR|FATAL|CRITICAL|Traceback|panic:|Completed 5\d\d|Fatal error)`)

// excerpt shortens output to the start of its last error and its end, where stack traces say most.
func excerpt(output string) string {
	const before, head, tail = 15, 60, 15
	lines := strings.Split(strings.Trim(output, "\r\n"), "\n")
	if len(lines) > head+tail {
		for i, line := range slices.Backward(lines) {
			if errorHeading.MatchString(line) {
				lines = lines[max(0, i-before):]
				break
			}
		}
	}
	if skipped := len(lines) - head - tail; skipped > 0 {
		lines = slices.Replace(lines, head, head+skipped, fmt.Sprintf("… %d lines", skipped))
	}
	for i := range lines {
		lines[i] = text.Clip(strings.TrimRight(lines[i], "\r"), 500)
	}
	return strings.Join(lines, "\n")
}
