package journeys

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"porthole/browserpane"
	"porthole/internal/jsonc"
)

// With holds the settings of an emulate or a mock step.
type With struct {
	ColorScheme   string `json:"colorScheme,omitempty"`
	ReducedMotion string `json:"reducedMotion,omitempty"`
	Locale        string `json:"locale,omitempty"`
	Timezone      string `json:"timezone,omitempty"`
	Time          string `json:"time,omitempty"`
	Location      string `json:"location,omitempty"`
	Touch         *bool  `json:"touch,omitempty"`

	Status  int               `json:"status,omitempty"`
	Body    *jsonc.Text       `json:"body,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	// Delay is in milliseconds.
	Delay int  `json:"delay,omitempty"`
	Fail  bool `json:"fail,omitempty"`
}

var withFields = map[Action][]string{
	Emulate: {"colorScheme", "reducedMotion", "locale", "timezone", "time", "location", "touch"},
	Mock:    {"status", "body", "headers", "delay", "fail"},
}

// settings maps the name of each field that is set to its value in words. A body and headers may be long or secret,
// and have none.
func (w With) settings() map[string]string {
	set := map[string]string{
		"colorScheme": w.ColorScheme, "reducedMotion": w.ReducedMotion, "locale": w.Locale, "timezone": w.Timezone,
		"time": w.Time, "location": w.Location,
	}
	maps.DeleteFunc(set, func(_, value string) bool { return value == "" })
	if w.Touch != nil {
		set["touch"] = fmt.Sprint(*w.Touch)
	}
	if w.Status != 0 {
		set["status"] = fmt.Sprint(w.Status)
	}
	if w.Body != nil {
		set["body"] = ""
	}
	if len(w.Headers) > 0 {
		set["headers"] = ""
	}
	if w.Delay != 0 {
		set["delay"] = fmt.Sprint(w.Delay, " ms")
	}
	if w.Fail {
		set["fail"] = ""
	}
	return set
}

// String reads like "status 500, body".
func (w With) String() string {
	set := w.settings()
	var parts []string
	for _, name := range slices.Concat(withFields[Emulate], withFields[Mock]) {
		if value, ok := set[name]; ok {
			parts = append(parts, strings.TrimSpace(name+" "+value))
		}
	}
	return strings.Join(parts, ", ")
}

func (w With) validate(action Action) error {
	set, known := w.settings(), withFields[action]
	if len(set) == 0 {
		return fmt.Errorf(`"with" needs one of %s`, strings.Join(known, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if !slices.Contains(known, name) {
			return fmt.Errorf(`%s does not take %q in "with"; it takes %s`, action, name, strings.Join(known, ", "))
		}
	}
	switch {
	case action == Emulate && !strings.Contains(w.String(), "{{"):
		return w.emulation().Validate()
	case w.Status != 0 && (w.Status < 200 || w.Status > 599):
		return fmt.Errorf("status is from 200 to 599, not %d", w.Status)
	case w.Delay < 0 || w.Delay > MaxTimeout:
		return fmt.Errorf("delay is in milliseconds, up to %d, not %d", MaxTimeout, w.Delay)
	case w.Fail && (w.Status != 0 || w.Body != nil || len(w.Headers) > 0):
		return errors.New("a request that fails has no status, body or headers")
	}
	return nil
}

func (w With) mapText(apply func(string, Syntax, *string)) *With {
	apply("colorScheme", Words, &w.ColorScheme)
	apply("reducedMotion", Words, &w.ReducedMotion)
	apply("locale", Words, &w.Locale)
	apply("timezone", Words, &w.Timezone)
	apply("time", Words, &w.Time)
	apply("location", Words, &w.Location)
	if w.Body != nil {
		w.Body = new(*w.Body)
		apply("body", Content, (*string)(w.Body))
	}
	w.Headers = maps.Clone(w.Headers)
	for name, value := range w.Headers {
		apply("headers", Content, &value)
		w.Headers[name] = value
	}
	return &w
}

func (w With) emulation() browserpane.EmulateOptions {
	return browserpane.EmulateOptions{
		ColorScheme: w.ColorScheme, ReducedMotion: w.ReducedMotion, Locale: w.Locale, Timezone: w.Timezone,
		Time: w.Time, Location: w.Location, Touch: w.Touch,
	}
}

// mock is nil for the step that ends one.
func (w *With) mock() *browserpane.Mock {
	if w == nil {
		return nil
	}
	header := http.Header{}
	for name, value := range w.Headers {
		header.Add(name, value)
	}
	return &browserpane.Mock{Status: w.Status, Body: (*string)(w.Body), Header: header, Delay: time.Duration(w.Delay) * time.Millisecond, Fail: w.Fail}
}
