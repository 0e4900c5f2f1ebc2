package realapps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var fixtures = filepath.Join(root(), "e2e/fixtures/verify")

// root is the repository's folder. A Go benchmark runs in its own package's.
func root() string {
	module, _ := exec.Command("go", "env", "GOMOD").Output() // without Go, Start fails first
	return filepath.Dir(strings.TrimSpace(string(module)))
}

// A Fixture is an app's APP.yaml.
type Fixture struct {
	Password string
	Prepare  []change                       // made before the first commit
	Use      []map[string]any               // steps for browser_act
	Edits    map[string]map[string][]change // by label, then by name
}

// change is a file, the text to find in it exactly once, and what replaces it. With nothing to find, the text is
// appended, to a new file if need be.
type change [3]string

// An Edit holds the whole new text of each file that it touches. The zero edit is the app as it was.
type Edit struct {
	ID, Label string
	files     map[string]string
}

func readFixture(name string) (f Fixture, err error) {
	file, err := os.Open(filepath.Join(fixtures, name+".yaml"))
	if err != nil {
		return f, err
	}
	defer file.Close()
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	err = decoder.Decode(&f)
	return f, err
}

// Edits works out every edit, wanted or not, so that one that no longer fits is found before the long part begins.
func (p *Project) Edits(wanted *regexp.Regexp) ([]Edit, error) {
	var edits []Edit
	var misfits []error
	for label, named := range p.Fixture.Edits {
		for name, changes := range named {
			e := Edit{ID: p.Name + "/" + label + "/" + name, Label: label}
			var err error
			if e.files, err = p.changed(changes); err != nil {
				misfits = append(misfits, fmt.Errorf("%s: %w", e.ID, err))
			} else if wanted.MatchString(e.ID) {
				edits = append(edits, e)
			}
		}
	}
	// Edits that restart a server go together, which saves a restart after each.
	slices.SortFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(len(p.toRestart(a.files)), len(p.toRestart(b.files))), cmp.Compare(a.ID, b.ID))
	})
	return edits, errors.Join(misfits...)
}

// changed returns what the files would hold after the changes, and remembers what they hold now.
func (p *Project) changed(changes []change) (map[string]string, error) {
	files := map[string]string{}
	for _, c := range changes {
		name, find, replacement := c[0], c[1], c[2]
		if _, read := files[name]; !read {
			content, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			files[name], p.originals[name] = string(content), string(content)
		}
		if find == "" {
			files[name] += replacement + "\n"
			continue
		}
		if n := strings.Count(files[name], find); n != 1 {
			return nil, fmt.Errorf("%s holds %q %d times, not once", name, find, n)
		}
		files[name] = strings.Replace(files[name], find, replacement, 1)
	}
	return files, nil
}

// Apply reverts the last edit, makes this one, and returns once the servers have both.
func (p *Project) Apply(ctx context.Context, e Edit) error {
	files := map[string]string{}
	for name := range p.applied.files {
		files[name] = p.originals[name]
	}
	maps.Copy(files, e.files)
	maps.DeleteFunc(files, func(name, content string) bool { return content != "" && content == p.applied.files[name] })
	p.applied = e

	cached, err := p.cachedByVite(ctx, files)
	if err != nil {
		return err
	}
	if err := p.write(files); err != nil {
		return err
	}
	for _, s := range p.toRestart(files) {
		if err := p.start(ctx, s); err != nil {
			return err
		}
	}
	for url, old := range cached {
		if err := await(ctx, url, func(body string) bool { return body != old }); err != nil {
			return err
		}
	}
	return nil
}

// write saves the files, and removes those that are to be empty.
func (p *Project) write(files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(p.Dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if content == "" {
			err = errors.Join(err, os.Remove(path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cachedByVite returns the text that Vite serves for each source file, by its address. Vite keeps serving that until
// its watcher has seen the file change.
func (p *Project) cachedByVite(ctx context.Context, files map[string]string) (map[string]string, error) {
	cached := map[string]string{}
	for name := range files {
		if p.app.vite == "" || !strings.HasPrefix(name, "src/") || p.originals[name] == "" {
			continue
		}
		url := p.app.vite + "/" + name + "?import&raw"
		if err := await(ctx, url, func(body string) bool { cached[url] = body; return true }); err != nil {
			return nil, err
		}
	}
	return cached, nil
}
