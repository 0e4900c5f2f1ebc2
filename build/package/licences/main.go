// Licences prints the licence of everything that is built into Porthole. Run it from the checkout's top folder.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-._].*)?$`)

// A component is a Go module or an npm package.
type component struct {
	name, dir string
	// declared stands in for a licence file, which some npm packages leave out.
	declared string
}

func main() {
	log.SetFlags(0)
	components := slices.Concat(goModules("."), goModules(".", "GOOS=darwin", "CGO_ENABLED=0"), goModules("examples/shop/api"), npmPackages())
	components = append(components, component{name: "The Go standard library", dir: lines(".", "go", "env", "GOROOT")[0], declared: "BSD-3-Clause"})
	users := map[string][]string{}
	for _, c := range components {
		if text := c.notices(); !slices.Contains(users[text], c.name) {
			users[text] = append(users[text], c.name)
		}
	}
	fmt.Println("Porthole and its example shop contain the software below. WebKitGTK and GTK are not bundled.")
	byName := func(a, b string) int { return strings.Compare(users[a][0], users[b][0]) }
	for _, text := range slices.SortedFunc(maps.Keys(users), byName) {
		fmt.Printf("\n%s\n%s\n\n%s\n", strings.Repeat("=", 80), strings.Join(users[text], "\n"), text)
	}
}

func (c component) notices() string {
	entries, err := os.ReadDir(c.dir)
	check(err)
	var texts []string
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && noticeFile.MatchString(name) && filepath.Ext(name) != ".go" {
			text, err := os.ReadFile(filepath.Join(c.dir, name))
			check(err)
			texts = append(texts, strings.TrimSpace(string(text)))
		}
	}
	if len(texts) > 0 {
		return strings.Join(texts, "\n\n")
	}
	if c.declared == "" {
		log.Fatalf("%s has no licence in %s", c.name, c.dir)
	}
	return "Licence: " + c.declared + " (it ships no licence file)"
}

func goModules(dir string, env ...string) (modules []component) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	for _, line := range slices.Compact(slices.Sorted(slices.Values(lines(dir, "env", append(env, "go", "list", "-deps", "-f", format, ".")...)))) {
		name, dir, _ := strings.Cut(line, "\t")
		modules = append(modules, component{name: name, dir: dir})
	}
	return modules
}

// npmPackages lists what the workspaces need at run time. The shop's packages are among them.
func npmPackages() (packages []component) {
	var found []struct{ Name, Version, Path, License string }
	const query = `.workspace > .prod:not([name="esbuild"]), .workspace > .prod:not([name="esbuild"]) *`
	check(json.Unmarshal([]byte(strings.Join(lines(".", "npm", "query", query), "\n")), &found))
	for _, p := range found {
		if !strings.HasPrefix(p.Name, "@types/") {
			packages = append(packages, component{p.Name + " " + p.Version, p.Path, p.License})
		}
	}
	return packages
}

func lines(dir, name string, args ...string) []string {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	check(err)
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
