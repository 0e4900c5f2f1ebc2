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
	return r.load(ctx, script, r.linkedMap)
}

// mapAt returns nil unless a usable map is at the address.
func (r *Resolver) mapAt(ctx context.Context, address string) *loadedMap {
	return r.load(ctx, address, func(_ context.Context, base *url.URL, data []byte) (*loadedMap, error) {
		return newLoadedMap(base, data)
	})
}

func (r *Resolver) load(ctx context.Context, address string, read func(context.Context, *url.URL, []byte) (*loadedMap, error)) *loadedMap {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, known := r.maps[address]; !known {
		r.maps[address] = nil
		base, err := url.Parse(address)
		if err != nil {
			return nil
		}
		if content, err := r.fetch(ctx, address); err == nil {
			r.maps[address], _ = read(ctx, base, content)
		}
	}
	return r.maps[address]
}

// linkedMap reads the map that a script names at its end.
func (r *Resolver) linkedMap(ctx context.Context, base *url.URL, code []byte) (*loadedMap, error) {
	const marker = "//# sourceMappingURL="
	start := bytes.LastIndex(code, []byte(marker))
	if start < 0 {
		return nil, errors.New("no source map")
	}
	line, _, _ := bytes.Cut(code[start+len(marker):], []byte("\n"))
	link := string(bytes.TrimSpace(line))

	var data []byte
	var err error
	if _, encoded, inline := strings.Cut(link, ";base64,"); inline && strings.HasPrefix(link, "data:") {
		data, err = base64.StdEncoding.DecodeString(encoded)
	} else if base, err = base.Parse(link); err == nil {
		data, err = r.fetch(ctx, base.String())
	}
	if err != nil {
		return nil, err
	}
	return newLoadedMap(base, data)
}

func newLoadedMap(base *url.URL, data []byte) (*loadedMap, error) {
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
