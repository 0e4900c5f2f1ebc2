// Bridgegen prints the TypeScript types of what the window's UI can call and receive: the methods of app/desktop's API
// types, every event topic and every kind of card. It reads only syntax, so it needs no build and takes milliseconds.
// With the argument "inpage" it prints the types of the commands that Go sends to pages instead.
package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	g := newGenerator()
	part := g.window
	if slices.Contains(os.Args, "inpage") {
		part = g.commands
	}
	out := "// Generated from the Go source by `make bridge`.\n\n" + part()
	for _, dir := range slices.Sorted(maps.Keys(g.packages)) {
		if p := g.packages[dir]; len(p.emitted) > 0 {
			out += block("declare namespace "+p.namespace, slices.Sorted(maps.Values(p.emitted)))
		}
	}
	if _, err := os.Stdout.WriteString(out); err != nil {
		log.Fatal(err)
	}
}

func (g *generator) window() string {
	api := g.api(g.load("app/desktop"))
	var topics, cards []string
	err := filepath.WalkDir("app", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" {
			return filepath.SkipDir
		}
		topics = append(topics, g.declared(g.load(dir), "NewTopic")...)
		cards = append(cards, g.declared(g.load(dir), "NewCard")...)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	return block("interface Api", api) + block("interface Events", topics) + block("interface Cards", cards)
}

func block(head string, lines []string) string {
	return fmt.Sprintf("export %s {\n  %s\n}\n\n", head, strings.Join(lines, "\n  "))
}

// api lists the exported methods of each type whose name ends in API.
func (g *generator) api(desktop *goPackage) []string {
	var lines []string
	for _, receiver := range slices.Sorted(maps.Keys(desktop.methods)) {
		area, ok := strings.CutSuffix(receiver, "API")
		if !ok {
			continue
		}
		lines = append(lines, lowerFirst(area)+": {")
		for _, m := range desktop.methods[receiver] {
			if m.decl.Name.IsExported() {
				params, result := g.signature(m.scope, m.decl.Type)
				lines = append(lines, fmt.Sprintf("  %s(%s): Promise<%s>;", lowerFirst(m.decl.Name.Name), params, result))
			}
		}
		lines = append(lines, "};")
	}
	return lines
}

func (g *generator) signature(in scope, function *ast.FuncType) (parameters, result string) {
	var params []string
	for _, field := range function.Params.List {
		if selector, ok := field.Type.(*ast.SelectorExpr); ok && selector.Sel.Name == "Context" {
			continue
		}
		kind := "string" // a thread's id, from which the bridge finds its workspace or pane
		if !slices.Contains([]string{"*workspace.Thread", "*panes.Pane"}, types.ExprString(field.Type)) {
			kind = g.typeOf(in, field.Type)
		}
		for _, name := range field.Names {
			// The suffix keeps a Go name such as `new` from being a TypeScript keyword.
			params = append(params, name.Name+"_: "+kind)
		}
	}
	result = "void"
	if function.Results != nil {
		first := function.Results.List[0].Type
		if name, ok := first.(*ast.Ident); !ok || name.Name != "error" {
			result = g.typeOf(in, first)
		}
	}
	return strings.Join(params, ", "), result
}

// declared finds each call of the form constructor[T]("name").
func (g *generator) declared(p *goPackage, constructor string) []string {
	var lines []string
	for _, file := range p.files {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok || len(call.Args) != 1 {
				continue
			}
			generic, isGeneric := call.Fun.(*ast.IndexExpr)
			name, isLiteral := call.Args[0].(*ast.BasicLit)
			if isGeneric && isLiteral && baseName(generic.X) == constructor {
				lines = append(lines, name.Value+": "+g.typeOf(scope{p, file}, generic.Index)+";")
			}
		}
	}
	return lines
}

var leadingCapitals = regexp.MustCompile(`^[A-Z]+$|^([A-Z]+)[A-Z][a-z]|^[A-Z]`)

// lowerFirst turns SetURL into setURL, HAR into har and HARFile into harFile.
func lowerFirst(name string) string {
	match := leadingCapitals.FindStringSubmatchIndex(name)
	if match == nil {
		return name
	}
	end := match[1]
	if match[3] > 0 {
		end = match[3]
	}
	return strings.ToLower(name[:end]) + name[end:]
}
