package checkpoints

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pt "porthole/app/project/projecttest"
)

// seeds is how many histories are tried. The full suite raises it.
var seeds uint64 = 4

// An editor changes a folder at random. Each line that it writes is unlike any other, and names who wrote it.
type editor struct {
	folder
	*rand.Rand
	lines int
}

var names = []string{"a", "b", "c", "d", "d/e", "d/f", "d/f/g", "h i", "x.log", "d/y.log"}

func (e *editor) edit(who string) {
	// Many of these fail, as on a missing file or under one. That is part of the mix.
	name := names[e.IntN(len(names))]
	full, other := filepath.Join(e.Dir, name), filepath.Join(e.Dir, names[e.IntN(len(names))])
	for _, path := range []string{full, other} {
		if parent, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && parent != filepath.Dir(path) {
			return
		}
	}
	line := func() string {
		e.lines++
		return fmt.Sprintf("%s-%d;\n", who, e.lines)
	}
	info, err := os.Lstat(full)
	switch choice := e.IntN(16); {
	case err != nil && choice == 0:
		_ = os.Symlink([]string{"a", "d", "nowhere"}[e.IntN(3)], full)
	case err != nil:
		_ = os.MkdirAll(filepath.Dir(full), 0o755)
		_ = os.WriteFile(full, []byte(line()+line()+line()+line()+line()+line()), 0o644)
	case choice < 2:
		_ = os.RemoveAll(full)
	case choice < 4:
		_ = os.Rename(full, other)
	case choice == 4:
		_ = os.WriteFile(filepath.Join(e.Dir, ".gitignore"), []byte([]string{"", "*.log\n", "d/\n", "a\n*.log\n"}[e.IntN(4)]), 0o644)
	case !info.Mode().IsRegular() || info.Size() > largestFile:
	case choice == 5:
		_ = os.Chmod(full, []fs.FileMode{0o600, 0o644, 0o755}[e.IntN(3)])
	case choice == 6 && e.IntN(3) == 0:
		_ = os.Truncate(full, largestFile+int64(e.lines)+1)
	default:
		content, _ := os.ReadFile(full)
		lines := strings.SplitAfter(string(content), "\n")
		at := e.IntN(len(lines))
		_ = os.WriteFile(full, []byte(strings.Join(slices.Replace(lines, at, at+e.IntN(2), line()), "")), 0)
	}
}

// withoutEmptyFolders leaves out what git does not keep either.
func withoutEmptyFolders(contents map[string]string) map[string]string {
	maps.DeleteFunc(contents, func(_, content string) bool { return content == "empty folder" })
	return contents
}

func TestRandomHistoriesLoseNothing(t *testing.T) {
	t.Parallel()
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			e := &editor{folder: newFolder(t, []string{"", "git init -q"}[seed%2]), Rand: rand.New(rand.NewPCG(seed, 1))}
			e.Dir, _ = filepath.EvalSymlinks(e.Dir)
			for range 12 {
				e.edit("person")
			}
			var turns []int
			undos := 0
			for range 8 {
				turn := e.turn(func() {
					for range 1 + e.IntN(5) {
						e.edit("agent")
					}
				})
				if turn != nil {
					turns = append(turns, turn.Number)
				}
				for range e.IntN(4) {
					e.edit("person")
				}
				if len(turns) == 0 {
					continue
				}
				request := Request{Turn: turns[e.IntN(len(turns))], Later: e.IntN(3) == 0}
				if choice := e.IntN(5); choice == 0 && undos > 0 {
					request = Request{Redo: 1 + e.IntN(undos)}
				} else if choice == 1 {
					request.Paths = []string{names[e.IntN(len(names))], names[e.IntN(len(names))]}
				}
				undos = max(undos, e.check(request))
			}
		})
	}
}

// check makes a request, and returns the number of its undo.
func (e *editor) check(request Request) int {
	t := e.t
	before := withoutEmptyFolders(e.contents())
	state, err := e.Read()
	pt.Must(t, err)
	preview, err := e.Preview(t.Context(), request)
	pt.Must(t, err)
	plan := e.apply(request)
	after := withoutEmptyFolders(e.contents())
	if !slices.Equal(preview.Paths(), plan.Paths()) {
		t.Fatalf("%+v was to write %q, and wrote %q; left %v", request, preview.Paths(), plan.Paths(), plan.Left)
	}
	for name := range before {
		if before[name] != after[name] && !slices.Contains(plan.Paths(), name) {
			t.Fatalf("%+v touched %s, and did not say so", request, name)
		}
	}

	// A line may go only if the change that is taken back had put it in that file.
	for name, content := range before {
		for _, line := range strings.Fields(content)[1:] {
			if strings.HasSuffix(line, ";") && !strings.Contains(after[name], line) && !e.broughtIn(state, plan, name, line) {
				t.Fatalf("%+v lost %s from %s", request, line, name)
			}
		}
		if strings.HasSuffix(content, " bytes") && after[name] != content {
			t.Fatalf("%+v changed the large file %s", request, name)
		}
	}
	if request.Redo == 0 && plan.Undo != 0 && e.IntN(2) == 0 {
		e.apply(Request{Redo: plan.Undo})
		if got := withoutEmptyFolders(e.contents()); !maps.Equal(got, before) {
			t.Fatalf("a redo of %+v gave\n%q, want\n%q", request, got, before)
		}
	}
	return plan.Undo
}

func (e *editor) broughtIn(state State, plan Plan, name, line string) bool {
	var edits []Edit
	for _, write := range plan.Writes {
		for _, number := range write.Turns {
			if write.Path == path(name) && plan.Asked.Redo == 0 {
				edits = append(edits, state.Turn(number).Edits...)
			}
		}
	}
	if plan.Asked.Redo != 0 {
		for _, write := range state.Undos[plan.Asked.Redo-1].Writes {
			edits = append(edits, write.Edit)
		}
	}
	has := func(v version) bool {
		content, _ := e.git(e.t.Context(), "", "cat-file", "blob", v.Blob)
		return strings.Contains(content, line)
	}
	return slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Path == path(name) && has(edit.To) && !has(edit.From) })
}
