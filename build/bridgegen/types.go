package main

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const module = "porthole/"

var builtin = map[string]string{
	"string": "string", "bool": "boolean", "any": "unknown", "error": "unknown",
	"time.Time": "string", "time.Duration": "number",
	"net/http.Header": "Record<string, string[]>", "net/url.Values": "Record<string, string[]>",
	"image.Point":     "{ X: number; Y: number }",
	"image.Rectangle": "{ Min: { X: number; Y: number }; Max: { X: number; Y: number } }",
}

type generator struct {
	packages   map[string]*goPackage
	namespaces map[string]bool
}

type goPackage struct {
	dir, namespace string
	files          []*ast.File
	types          map[string]declaration[*ast.TypeSpec]
	methods        map[string][]declaration[*ast.FuncDecl]
	constants      map[string][]string // the string literals of each named type
	emitted        map[string]string
}

// scope is where a name is looked up.
type scope struct {
	pkg  *goPackage
	file *ast.File
}

type declaration[T any] struct {
	scope scope
	decl  T
}

func newGenerator() *generator {
	return &generator{packages: map[string]*goPackage{}, namespaces: map[string]bool{}}
}

func (g *generator) load(dir string) *goPackage {
	if p, ok := g.packages[dir]; ok {
		return p
	}
	p := &goPackage{
		dir: dir, types: map[string]declaration[*ast.TypeSpec]{}, methods: map[string][]declaration[*ast.FuncDecl]{},
		constants: map[string][]string{}, emitted: map[string]string{},
	}
	g.packages[dir] = p
	names, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			log.Fatal(err)
		}
		p.index(file)
	}
	return p
}

func (p *goPackage) index(file *ast.File) {
	p.files = append(p.files, file)
	in := scope{p, file}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv != nil {
				receiver := baseName(decl.Recv.List[0].Type)
				p.methods[receiver] = append(p.methods[receiver], declaration[*ast.FuncDecl]{in, decl})
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					p.types[spec.Name.Name] = declaration[*ast.TypeSpec]{in, spec}
				case *ast.ValueSpec:
					for _, value := range spec.Values {
						if literal, ok := value.(*ast.BasicLit); ok && literal.Kind == token.STRING && decl.Tok == token.CONST {
							p.constants[baseName(spec.Type)] = append(p.constants[baseName(spec.Type)], literal.Value)
						}
					}
				}
			}
		}
	}
}

func (p *goPackage) hasMethod(receiver, name string) bool {
	return slices.ContainsFunc(p.methods[receiver], func(m declaration[*ast.FuncDecl]) bool { return m.decl.Name.Name == name })
}

// baseName is the T of T, *T and pkg.T.
func baseName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.StarExpr:
		return baseName(expr.X)
	case *ast.SelectorExpr:
		return expr.Sel.Name
	}
	return ""
}

// typeOf returns the TypeScript type of the JSON that events.Marshal makes of a Go type.
func (g *generator) typeOf(in scope, expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		if _, ok := in.pkg.types[expr.Name]; ok {
			return g.named(in.pkg, expr.Name)
		}
		return cmp.Or(builtin[expr.Name], "number")
	case *ast.SelectorExpr:
		imported := importPath(in.file, baseName(expr.X))
		if dir, ok := strings.CutPrefix(imported, module); ok {
			return g.named(g.load(dir), expr.Sel.Name)
		}
		return cmp.Or(builtin[imported+"."+expr.Sel.Name], "unknown")
	case *ast.StarExpr:
		return g.typeOf(in, expr.X) + " | null"
	case *ast.ArrayType:
		if baseName(expr.Elt) == "byte" {
			return "string"
		}
		return "Array<" + g.typeOf(in, expr.Elt) + ">"
	case *ast.MapType:
		return "Record<string, " + g.typeOf(in, expr.Value) + ">"
	case *ast.StructType:
		return g.object(in, expr)
	}
	return "unknown"
}

func importPath(file *ast.File, name string) string {
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if spec.Name != nil && spec.Name.Name == name || spec.Name == nil && path.Base(imported) == name {
			return imported
		}
	}
	return name
}

func (g *generator) named(p *goPackage, name string) string {
	declared, ok := p.types[name]
	if !ok {
		log.Fatalf("%s has no type %s", p.dir, name)
	}
	if p.namespace == "" {
		if p.namespace = path.Base(p.dir); g.namespaces[p.namespace] {
			p.namespace = strings.ReplaceAll(p.dir, "/", "_")
		}
		g.namespaces[p.namespace] = true
	}
	if _, done := p.emitted[name]; !done {
		p.emitted[name] = "" // a type may contain itself
		var definition string
		switch {
		case len(p.constants[name]) > 0:
			definition = strings.Join(p.constants[name], " | ")
		case p.hasMethod(name, "MarshalText"):
			definition = "string"
		case p.hasMethod(name, "MarshalJSON"):
			definition = "unknown"
		default:
			definition = g.typeOf(declared.scope, declared.decl.Type)
		}
		p.emitted[name] = "type " + name + " = " + definition + ";"
	}
	return p.namespace + "." + name
}

func (g *generator) object(in scope, record *ast.StructType) string {
	var parts, fields []string
	for _, field := range record.Fields.List {
		var tag string
		if field.Tag != nil {
			tag = reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json")
		}
		if tag == "-" {
			continue
		}
		key, options, _ := strings.Cut(tag, ",")
		optional, embedded := strings.Contains(options, "omit"), len(field.Names) == 0 && key == ""
		kind := field.Type
		if pointer, ok := kind.(*ast.StarExpr); ok && (optional || embedded) {
			kind = pointer.X
		}
		if embedded {
			parts = append(parts, g.typeOf(in, kind))
			continue
		}
		names := field.Names
		if len(names) == 0 {
			names = []*ast.Ident{ast.NewIdent(baseName(kind))}
		}
		for _, name := range names {
			if !name.IsExported() {
				continue
			}
			property := strconv.Quote(cmp.Or(key, name.Name))
			if optional {
				property += "?"
			}
			fields = append(fields, property+": "+g.typeOf(in, kind))
		}
	}
	return strings.Join(append(parts, "{ "+strings.Join(fields, "; ")+" }"), " & ")
}
