package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"porthole/internal/local"
)

type object = map[string]any

// HAR writes requests as an HTTP Archive 1.2.
func HAR(requests []Request) []byte {
	entries := []object{}
	for _, r := range requests {
		entries = append(entries, harEntry(r))
	}
	var archive bytes.Buffer
	encoder := json.NewEncoder(&archive)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(object{"log": object{
		"version": "1.2", "creator": object{"name": "Porthole", "version": ""}, "entries": entries,
	}})
	return archive.Bytes()
}

func harEntry(r Request) object {
	var query url.Values
	if u, err := local.ParseURL(r.URL); err == nil {
		query = u.Query()
	}
	message := func(headers http.Header, body Body) object {
		return object{"httpVersion": cmp.Or(r.Protocol, "HTTP/1.1"), "headers": harPairs(headers), "cookies": []object{}, "headersSize": -1, "bodySize": body.Size}
	}
	request := message(r.RequestHeaders, r.RequestBody)
	request["method"], request["url"], request["queryString"] = r.Method, r.URL, harPairs(query)
	if r.RequestBody.Size > 0 {
		request["postData"] = object{"mimeType": r.RequestHeaders.Get("Content-Type"), "text": r.RequestBody.Text}
	}
	response := message(r.ResponseHeaders, r.ResponseBody)
	response["status"], response["statusText"], response["redirectURL"] = r.Status, http.StatusText(r.Status), r.ResponseHeaders.Get("Location")
	size := cmp.Or(r.DecodedSize, r.ResponseBody.Size)
	response["content"] = object{"size": size, "compression": size - r.ResponseBody.Size, "mimeType": r.MIME, "text": r.ResponseBody.Text}
	if r.Error != "" {
		response["_error"] = r.Error
	}
	ms := float64(r.Duration().Microseconds()) / 1000
	entry := object{
		"startedDateTime": r.Started.Format(time.RFC3339Nano), "time": ms, "request": request, "response": response,
		"cache": object{}, "timings": object{"send": 0, "wait": ms, "receive": 0},
	}
	if r.Mocked {
		entry["comment"] = "answered by a mock"
	}
	// These are Chrome's names, which other viewers read too.
	var messages []object
	for _, frame := range r.Frames {
		direction := map[bool]string{true: "send", false: "receive"}[frame.Sent]
		messages = append(messages, object{"type": direction, "time": float64(frame.Time.UnixMicro()) / 1e6, "opcode": 1, "data": frame.Text})
	}
	if messages != nil {
		entry["_resourceType"], entry["_webSocketMessages"] = "websocket", messages
	}
	return entry
}

func harPairs(values map[string][]string) []object {
	pairs := []object{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			pairs = append(pairs, object{"name": name, "value": value})
		}
	}
	return pairs
}
