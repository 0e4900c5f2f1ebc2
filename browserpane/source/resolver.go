// Package source finds the line of a project's own code behind an element or a stack frame, through the source maps
// that a dev server offers. A line is right or absent.
package source

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A Location is a place in a project. Any of its fields may be unknown.
type Location struct {
	Component string `json:"component,omitempty"`
	// File is absolute, or relative to the dev server's root.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Place reads "src/Cart.tsx:48".
func (l Location) Place() string {
	if l.Line == 0 {
		return l.File
	}
	return l.File + ":" + strconv.Itoa(l.Line)
}

// Fetch reads a script or a map. The addresses come from pages, so it must refuse those that are not local.
type Fetch func(ctx context.Context, address string) ([]byte, error)

// A Resolver reads each script once. Code changes under it, so it should be short-lived.
type Resolver struct {
	fetch Fetch
	mu    sync.Mutex
	maps  map[string]*loadedMap
}

type loadedMap struct {
	*sourceMap
	// base is what the map's sources are relative to.
	base *url.URL
}

// NewResolver returns a Resolver that has read nothing yet.
func NewResolver(fetch Fetch) *Resolver {
	return &Resolver{fetch: fetch, maps: map[string]*loadedMap{}}
}

// mapOf returns nil for a script without a usable map.
func (r *Resolver) mapOf(ctx context.Context, script string) *loadedMap {
	r.mu.Lock()
	defer r.mu.Unlock()
	loaded, known := r.maps[script]
	if !known {
		loaded, _ = r.load(ctx, script)
		r.maps[script] = loaded
	}
	return loaded
}

func (r *Resolver) load(ctx context.Context, script string) (*loadedMap, error) {
	base, err := url.Parse(script)
	if err != nil {
		return nil, err
	}
	code, err := r.fetch(ctx, script)
	if err != nil {
		return nil, err
	}
	const marker = "//# sourceMappingURL="
	start := bytes.LastIndex(code, []byte(marker))
	if start < 0 {
		return nil, errors.New("no source map")
	}
	line, _, _ := bytes.Cut(code[start+len(marker):], []byte("\n"))
	link := string(bytes.TrimSpace(line))

	var data []byte
	if _, encoded, inline := strings.Cut(link, ";base64,"); inline && strings.HasPrefix(link, "data:") {
		data, err = base64.StdEncoding.DecodeString(encoded)
	} else if base, err = base.Parse(link); err == nil {
		data, err = r.fetch(ctx, base.String())
	}
	if err != nil {
		return nil, err
	}
	parsed, err := parseMap(data)
	if err != nil {
		return nil, err
	}
	return &loadedMap{parsed, base}, nil
}

var bundlerPrefix = regexp.MustCompile(`^(webpack://[^/]*/(\./)?|turbopack:///\[project\]/)`)

// path turns a source's name into a file's path.
func (m *loadedMap) path(from original) string {
	if prefix := bundlerPrefix.FindString(from.name); prefix != "" {
		return from.name[len(prefix):]
	}
	if strings.HasPrefix(from.name, "/") {
		return from.name
	}
	if strings.HasPrefix(from.name, "file://") {
		if address, err := url.Parse(from.name); err == nil {
			return address.Path
		}
	}
	return servedPath(m.base.ResolveReference(&url.URL{Path: from.name}))
}

// servedPath is the file that a dev server most likely serves at an address.
func servedPath(address *url.URL) string {
	if absolute, outsideRoot := strings.CutPrefix(address.Path, "/@fs/"); outsideRoot {
		return "/" + absolute
	}
	return strings.TrimPrefix(address.Path, "/")
}

func isLibrary(path string) bool { return strings.Contains(path, "node_modules") }
