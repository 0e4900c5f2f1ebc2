// Package example carries the example shop inside the binary and copies it out. The bundle stays packed, and is not
// even paged in, until someone asks for it.
package example

import (
	"archive/tar"
	"compress/gzip"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"porthole/app/project"
	"porthole/internal/ports"
)

//go:embed all:bundle
var bundle embed.FS

// A Form is how a copy of the shop is set up to run.
type Form int

const (
	// Source runs Vite and rebuilds the API, so edits show and picks name their source line.
	Source Form = iota
	// Prebuilt runs one ready-made server with the UI inside it, and needs no toolchain.
	Prebuilt
)

const prebuiltConfig = `{
  "servers": [
    {"name": "shop", "command": "api/bin/shop -ui", "url": "http://localhost:5173"}
  ],
  "data": {"sqlite": "shop.db"}
}
`

// BestForm returns Source where Go and Node are installed.
func BestForm() Form {
	for _, tool := range []string{"go", "node", "npm"} {
		if _, err := exec.LookPath(tool); err != nil {
			return Prebuilt
		}
	}
	return Source
}

// FreeFolder returns a path for the shop in parent that nothing has yet.
func FreeFolder(parent string) string {
	dir := filepath.Join(parent, "tea-shop")
	for n := 2; ; n++ {
		if _, err := os.Lstat(dir); err != nil {
			return dir
		}
		dir = filepath.Join(parent, "tea-shop-"+strconv.Itoa(n))
	}
}

// Copy writes the shop to dir, which must not exist. If it fails, it leaves nothing there.
func Copy(dir string, form Form) error {
	packed, err := bundle.Open("bundle/shop.tar.gz")
	if err != nil {
		return errors.New("this build of Porthole has no example shop: build it with make")
	}
	defer packed.Close()
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists: choose a new folder for the shop", dir)
	} else if err != nil {
		return err
	}
	err = unpack(packed, dir)
	if err == nil && form == Prebuilt {
		err = os.WriteFile(filepath.Join(dir, project.ConfigFile), []byte(prebuiltConfig), 0o644)
	}
	if err == nil {
		err = avoidBusyPorts(filepath.Join(dir, project.ConfigFile))
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot copy the shop to %s: %w", dir, err), os.RemoveAll(dir))
	}
	return nil
}

var localAddress = regexp.MustCompile(`localhost:\d+`)

// avoidBusyPorts moves the shop off ports that are in use, since Vite's is a popular one.
func avoidBusyPorts(configFile string) error {
	config, err := os.ReadFile(configFile)
	if err != nil {
		return err
	}
	busy, err := ports.Listening()
	if err != nil {
		return err
	}
	return os.WriteFile(configFile, localAddress.ReplaceAllFunc(config, func(address []byte) []byte {
		port, _ := strconv.Atoi(strings.TrimPrefix(string(address), "localhost:"))
		for slices.ContainsFunc(busy, func(l ports.Listener) bool { return l.Port() == port }) {
			port++
		}
		return fmt.Append(nil, "localhost:", port)
	}), 0o644)
}

// unpack writes the files in the bundle's order. The server comes last, so it is no older than its source.
func unpack(packed io.Reader, dir string) error {
	unzipped, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		content, err := io.ReadAll(files)
		if err != nil {
			return err
		}
		path := filepath.Join(dir, header.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, header.FileInfo().Mode().Perm()); err != nil {
			return err
		}
	}
}
