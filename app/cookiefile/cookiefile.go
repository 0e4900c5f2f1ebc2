// Package cookiefile reads and writes the files in which people move cookies between browsers.
package cookiefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"porthole/browserpane/engine"
	"porthole/internal/local"
)

// MaxSize is far above the few thousand cookies of a browser in daily use.
const MaxSize = 10 << 20

// entry is a cookie as Playwright writes it, with the other name that browser extensions give its expiry.
type entry struct {
	Name           string  `json:"name"`
	Value          string  `json:"value"`
	Domain         string  `json:"domain"`
	Path           string  `json:"path"`
	Expires        float64 `json:"expires"`
	ExpirationDate float64 `json:"expirationDate,omitempty"`
	HTTPOnly       bool    `json:"httpOnly"`
	Secure         bool    `json:"secure"`
	SameSite       string  `json:"sameSite"`
}

type storageState struct {
	Cookies []entry  `json:"cookies"`
	Origins []origin `json:"origins"`
}

type origin struct {
	Origin       string `json:"origin"`
	LocalStorage []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	} `json:"localStorage"`
	IndexedDB []any `json:"indexedDB"`
}

// Contents are what a file holds.
type Contents struct {
	Cookies []engine.Cookie
	// Storage has each origin's localStorage.
	Storage map[string]map[string]string
	// HasIndexedDB is set if the file also has databases, which are not read.
	HasIndexedDB bool
}

// Format writes cookies as a Playwright storage state.
func Format(cookies []engine.Cookie) ([]byte, error) {
	state := storageState{Cookies: []entry{}, Origins: []origin{}}
	for _, c := range cookies {
		expires := -1.0
		if !c.Expires.IsZero() {
			expires = float64(c.Expires.Unix())
		}
		state.Cookies = append(state.Cookies, entry{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path,
			Expires: expires, HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: cmp.Or(c.SameSite, "Lax"),
		})
	}
	data, err := json.MarshalIndent(state, "", "  ")
	return append(data, '\n'), err
}

// Parse reads a Playwright storage state, a JSON list of cookies or a Netscape cookies.txt. It returns all of the
// file's contents or an error, which never quotes a value.
func Parse(data []byte) (none Contents, _ error) {
	if len(data) > MaxSize {
		return none, fmt.Errorf("it is larger than %d MB", MaxSize>>20)
	}
	data, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) {
		return none, errors.New("it is not UTF-8 or UTF-16 text")
	}
	data = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	var entries []entry
	var state storageState
	switch start := bytes.TrimSpace(data); {
	case bytes.HasPrefix(start, []byte("[")):
		err = decode(data, &entries)
	case bytes.HasPrefix(start, []byte("{")):
		err = decode(data, &state)
		entries = state.Cookies
	default:
		entries, err = parseNetscape(string(data))
	}
	if err != nil {
		return none, err
	}
	contents := Contents{Cookies: make([]engine.Cookie, len(entries)), Storage: map[string]map[string]string{}}
	for i, e := range entries {
		if contents.Cookies[i], err = e.cookie(); err != nil {
			return none, fmt.Errorf("cookie %d %w", i+1, err)
		}
	}
	for i, o := range state.Origins {
		site := local.Origin(o.Origin)
		if site == "" {
			return none, fmt.Errorf("origin %d is not an address such as http://localhost:3000", i+1)
		}
		contents.HasIndexedDB = contents.HasIndexedDB || len(o.IndexedDB) > 0
		for _, item := range o.LocalStorage {
			if contents.Storage[site] == nil {
				contents.Storage[site] = map[string]string{}
			}
			contents.Storage[site][item.Name] = item.Value
		}
	}
	if len(entries)+len(contents.Storage) == 0 {
		return none, errors.New("it holds no cookies and no localStorage")
	}
	return contents, nil
}

func decode(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", lineAt(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s has the wrong type", lineAt(mismatch.Offset), cmp.Or(mismatch.Field, "a cookie"))
	}
	return err
}

func parseNetscape(text string) ([]entry, error) {
	var entries []entry
	for i, line := range strings.Split(text, "\n") {
		line, httpOnly := strings.CutPrefix(strings.TrimLeft(line, " "), "#HttpOnly_")
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#") {
			continue
		}
		// An editor may have trimmed the tab before an empty value.
		fields := append(strings.Split(strings.TrimRight(line, " \t"), "\t"), "")
		if len(fields) != 7 && len(fields) != 8 {
			return nil, fmt.Errorf("line %d is neither JSON nor the 7 tab-separated fields of cookies.txt", i+1)
		}
		expires, err := strconv.ParseFloat(cmp.Or(fields[4], "0"), 64)
		if err != nil {
			return nil, fmt.Errorf("line %d: the expiry is not a number", i+1)
		}
		domain := fields[0]
		if strings.EqualFold(fields[1], "TRUE") {
			domain = "." + strings.TrimPrefix(domain, ".")
		}
		entries = append(entries, entry{
			Domain: domain, Path: fields[2], Secure: strings.EqualFold(fields[3], "TRUE"),
			Expires: expires, Name: fields[5], Value: fields[6], HTTPOnly: httpOnly,
		})
	}
	return entries, nil
}

func (e entry) cookie() (engine.Cookie, error) {
	switch {
	case e.Name == "":
		return engine.Cookie{}, errors.New("has no name")
	case strings.Trim(e.Domain, ". ") == "":
		return engine.Cookie{}, errors.New("has no domain")
	case strings.ContainsFunc(e.Name+e.Value+e.Domain+e.Path, func(r rune) bool { return r == ';' || unicode.IsControl(r) }):
		return engine.Cookie{}, errors.New("contains a semicolon or a control character")
	}
	sameSite := map[string]string{"strict": "Strict", "none": "None", "no_restriction": "None"}
	cookie := engine.Cookie{
		Name: e.Name, Value: e.Value, Domain: strings.ToLower(strings.TrimSpace(e.Domain)), Path: cmp.Or(e.Path, "/"),
		Secure: e.Secure, HTTPOnly: e.HTTPOnly, SameSite: cmp.Or(sameSite[strings.ToLower(e.SameSite)], "Lax"),
	}
	const endOfYear9999 = 253402300799
	if seconds := max(e.Expires, e.ExpirationDate); seconds > 0 {
		cookie.Expires = time.Unix(int64(min(seconds, endOfYear9999)), 0).UTC()
	}
	return cookie, nil
}
