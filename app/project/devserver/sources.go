package devserver

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"porthole/app/project"
)

// sourcesOf tells which of a project's files a process read once, as it started. It names none for a server that
// reloads code by itself, as Vite, Next.js, PHP and Rails do, or whose language it does not know.
func sourcesOf(dir, workDir, program string, args []string, files project.Tree) func(name string) bool {
	written := func(extension string) func(string) bool {
		return func(name string) bool {
			return filepath.Ext(name) == extension && within(workDir, filepath.Join(dir, name)) && !notServed.MatchString(name)
		}
	}
	program = strings.TrimSuffix(program, " (deleted)")
	switch name := filepath.Base(program); {
	case slices.ContainsFunc(args, reloadsItself.MatchString):
	case slices.Contains([]string{"node", "bun", "deno"}, name):
		return importedBy(dir, workDir, args[min(1, len(args)):], files)
	case strings.HasPrefix(strings.ToLower(name), "python"):
		return written(".py")
	case within(dir, program) && strings.Contains(program, "/target/"):
		return written(".rs")
	case isBuiltFromGo(dir, program):
		return written(".go")
	}
	return func(string) bool { return false }
}

var (
	reloadsItself = regexp.MustCompile(`(^|/)(--hot|streamlit|marimo|jupyter[\w-]*|mkdocs|http\.server)$`)
	notServed     = regexp.MustCompile(`(^|/)(tests?|e2e|migrations|scripts|commands)/|(^|/)(tests?|conftest|test_\w+)\.py$|_test\.\w+$`)
)

// isBuiltFromGo is false for an installed program that happens to be written in Go, such as Caddy.
func isBuiltFromGo(dir, program string) bool {
	if strings.Contains(program, "/go-build") { // where `go run` puts it
		return true
	}
	_, err := buildinfo.ReadFile(program)
	return err == nil && within(dir, program)
}

var (
	relativeImport = regexp.MustCompile(`\b(?:from|import|require)\s*\(?\s*["'](\.\.?(?:/[^"']*)?)["']`)
	scriptSuffix   = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
	buildFolder    = regexp.MustCompile(`(^|/)(dist|build|out|lib|src)/`)
)

// importedBy follows relative imports from the script on a command line. Of a built file, it names the source.
func importedBy(dir, workDir string, args []string, files project.Tree) func(name string) bool {
	loaded, built := map[string]bool{}, map[string]bool{}
	withoutBuild := func(name string) string {
		return buildFolder.ReplaceAllString(scriptSuffix.ReplaceAllString(name, ""), "$1")
	}
	var follow func(from, specifier string)
	follow = func(from, specifier string) {
		path := resolveScript(from, specifier)
		name, err := filepath.Rel(dir, path)
		if err != nil || !filepath.IsLocal(name) || loaded[name] || strings.Contains(name, "node_modules/") {
			return
		}
		loaded[name] = true
		if _, isSource := files[name]; !isSource {
			built[withoutBuild(name)] = true
		}
		code, _ := os.ReadFile(path)
		for _, match := range relativeImport.FindAllSubmatch(code, -1) {
			follow(filepath.Dir(path), string(match[1]))
		}
	}
	for _, arg := range args {
		// The arguments of an installed tool are files that it may well watch.
		if path := resolveScript(workDir, arg); path != "" && !strings.HasPrefix(arg, "-") {
			if follow(workDir, arg); !isPreloaded(args, arg) {
				break
			}
		}
	}
	return func(name string) bool {
		return loaded[name] || scriptSuffix.MatchString(name) && built[withoutBuild(name)]
	}
}

func isPreloaded(args []string, arg string) bool {
	i := slices.Index(args, arg)
	return i > 0 && slices.Contains([]string{"-r", "--require", "--import", "--loader", "--env-file"}, args[i-1])
}

// resolveScript finds the file that Node or TypeScript takes a specifier for, or returns "".
func resolveScript(from, specifier string) string {
	if !filepath.IsAbs(specifier) {
		specifier = filepath.Join(from, specifier)
	}
	bare := scriptSuffix.ReplaceAllString(specifier, "")
	candidates := []string{specifier}
	for _, stem := range []string{bare, bare + "/index"} {
		for _, extension := range []string{".js", ".ts", ".mjs", ".mts", ".cjs", ".cts", ".jsx", ".tsx", ".json"} {
			candidates = append(candidates, stem+extension)
		}
	}
	for _, path := range candidates {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return project.RealPath(path)
		}
	}
	return ""
}
