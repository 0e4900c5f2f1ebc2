package page

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"porthole/browserpane/history"
	"porthole/internal/text"
)

// A Part is a titled piece of a console line or a request.
type Part struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Parts describe an entry, to the person and to an agent alike.
type Parts []Part

func (p Parts) withoutEmpty() Parts {
	return slices.DeleteFunc(p, func(part Part) bool { return part.Text == "" })
}

// Brief writes the parts out, each cut to about limit characters.
func (p Parts) Brief(limit int) string {
	var out strings.Builder
	for _, part := range p {
		body := text.ClipRunes(part.Text, limit)
		if strings.Contains(body, "\n") {
			body = "\n  " + strings.ReplaceAll(body, "\n", "\n  ")
		} else {
			body = " " + body
		}
		fmt.Fprintf(&out, "%s:%s\n", part.Title, body)
	}
	return out.String()
}

// ConsoleText is a line as a browser's console words it.
func ConsoleText(entry history.ConsoleEntry) string {
	if entry.Uncaught && !strings.HasPrefix(entry.Text, "Un") {
		return "Uncaught " + entry.Text
	}
	return entry.Text
}

// ConsoleParts describes a console line.
func ConsoleParts(entry history.ConsoleEntry) Parts {
	title := "console." + entry.Level
	if entry.Uncaught {
		title = "Error"
	}
	return Parts{{title, ConsoleText(entry)}, {"Stack", entry.Stack}, {"Page", entry.URL}}.withoutEmpty()
}

// RequestLabel reads "POST /coupon 500".
func RequestLabel(r history.Request) string {
	where := r.URL
	if address, err := url.Parse(r.URL); err == nil {
		where = cmp.Or(address.Path, "/")
	}
	label := r.Method + " " + text.FirstLine(where, 60)
	if r.Error != "" {
		return label + " failed"
	} else if r.Status != 0 {
		return label + " " + strconv.Itoa(r.Status)
	}
	return label
}

// RequestParts describes a request.
func RequestParts(r history.Request) Parts {
	status := ""
	if r.Status != 0 {
		status = strings.TrimSpace(fmt.Sprint(r.Status, " ", http.StatusText(r.Status)))
	}
	var messages []string
	for _, frame := range r.Frames {
		messages = append(messages, map[bool]string{true: "↑ ", false: "↓ "}[frame.Sent]+cmp.Or(frame.Text, bodyText(frame.Body)))
	}
	return Parts{
		{"Request", r.Method + " " + r.URL}, {"Status", status}, {"Error", r.Error},
		{"Request body", bodyText(r.RequestBody)}, {"Response body", bodyText(r.ResponseBody)},
		{"Messages", strings.Join(messages, "\n")},
		{"Request headers", headerText(r.RequestHeaders)}, {"Response headers", headerText(r.ResponseHeaders)},
	}.withoutEmpty()
}

func bodyText(body history.Body) string {
	var indented bytes.Buffer
	switch {
	case body.Text == "" && body.Size > 0:
		return fmt.Sprintf("(%d bytes, not kept)", body.Size)
	case body.Partial && body.Text != "":
		return fmt.Sprintf("%s\n(the start of %d bytes)", body.Text, body.Size)
	case json.Indent(&indented, []byte(body.Text), "", "  ") == nil:
		return strings.TrimSpace(indented.String())
	}
	return strings.TrimSpace(body.Text)
}

func headerText(header http.Header) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			lines = append(lines, name+": "+value)
		}
	}
	return strings.Join(lines, "\n")
}
