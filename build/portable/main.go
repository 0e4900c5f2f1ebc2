// Portable checks that the program builds without cgo, for Linux and for macOS. It checks types and compiles nothing,
// which takes seconds where a first build for another system takes minutes.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	for system, processor := range map[string]string{"linux": "amd64", "darwin": "arm64"} {
		if err := check(system, processor); err != nil {
			log.Fatalf("the program does not build with CGO_ENABLED=0 GOOS=%s:\n%v", system, err)
		}
	}
}

// A listed package is one that `go list` printed.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
	Module          struct{ Main bool }

	checked map[string]*types.Package
}

func (p listed) Import(path string) (*types.Package, error) {
	if vendored, ok := p.ImportMap[path]; ok {
		path = vendored
	}
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	return p.checked[path], nil
}

func check(system, processor string) error {
	list := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap,Module", ".")
	list.Env, list.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
	out, err := list.Output()
	if err != nil {
		return err
	}
	positions, checked := token.NewFileSet(), map[string]*types.Package{}
	// A package is listed after those that it imports.
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More() && err == nil; {
		p := listed{checked: checked}
		if err := packages.Decode(&p); err != nil {
			return err
		}
		files := make([]*ast.File, len(p.GoFiles))
		for i, name := range p.GoFiles {
			if files[i], err = parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution); err != nil {
				return err
			}
		}
		config := types.Config{
			Importer: p, Sizes: types.SizesFor("gc", processor), IgnoreFuncBodies: !p.Module.Main,
			Error: func(problem error) { err = errors.Join(err, problem) },
		}
		checked[p.ImportPath], _ = config.Check(p.ImportPath, positions, files, nil)
	}
	return err
}
