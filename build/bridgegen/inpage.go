package main

import (
	"go/ast"
	"go/types"
	"log"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// commands returns the TypeScript for the methods of inpage.Script, and for the types that they use.
func (g *generator) commands() string {
	p := g.load("browserpane/inpage")
	var lines []string
	for _, m := range p.methods["Script"] {
		if m.decl.Name.IsExported() {
			name := lowerFirst(m.decl.Name.Name)
			checkSends(m.decl, name)
			params, result := g.signature(m.scope, m.decl.Type)
			// As a property, unlike a method, its parameters are checked strictly.
			lines = append(lines, name+": ("+params+") => Answer<"+result+">;")
		}
	}
	quirks := g.typeOf(scope{pkg: g.load("browserpane/engine")}, ast.NewIdent("Quirks"))
	text := "type Answer<T> = T | Promise<T>;\n\n" + block("interface Commands", lines)
	text += "export " + strings.Join(slices.Sorted(maps.Values(p.emitted)), "\nexport ") + "\n\n"
	delete(g.packages, p.dir)
	return strings.ReplaceAll(text, p.namespace+".", "") + "declare global {\n  const quirks: " + quirks + ";\n}\n\n"
}

// checkSends stops at a method that does not send its own name and parameters.
func checkSends(method *ast.FuncDecl, name string) {
	want := strconv.Quote(name)
	for _, field := range method.Type.Params.List {
		for _, param := range field.Names {
			want += ", " + param.Name
		}
	}
	body, ok := method.Body.List[0].(*ast.ReturnStmt)
	if !ok || !strings.HasSuffix(types.ExprString(body.Results[0]), want+")") {
		log.Fatalf("Script.%s must only send %s", method.Name.Name, want)
	}
}
