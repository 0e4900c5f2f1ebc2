package editor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	pt "porthole/app/project/projecttest"
)

func TestOpen(t *testing.T) {
	dir := pt.New(t, pt.Files{"web/src/App.tsx": "", "a/util.ts": "", "b/util.ts": "", "-$(x) {line}.ts": ""})
	bin := t.TempDir()
	log := filepath.Join(bin, "log")
	for _, name := range []string{"code", "kate", "mine"} {
		script := "#!/bin/sh\nprintf '%s|' " + name + ` "$@" > ` + log + ".new && mv " + log + ".new " + log + "\n"
		pt.Must(t, os.WriteFile(filepath.Join(bin, name), []byte(script), 0o755))
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("EDITOR", "vi")
	for _, c := range []struct{ visual, command, place, want string }{
		{"", "", "web/src/App.tsx:12:5", "code|--goto|DIR/web/src/App.tsx:12:5|"},
		{"kate -b", "", "/src/App.tsx:7", "kate|--line|7|DIR/web/src/App.tsx|"},
		{"", "code -r", dir + "/a/util.ts", "code|-r|--goto|DIR/a/util.ts:1:1|"},
		{"", "mine '+{line} x' {file}", "-$(x) {line}.ts:3", "mine|+3 x|DIR/-$(x) {line}.ts|"},
		{"", "mine", "util.ts:3", "util.ts could be any of 2 files, such as a/util.ts and b/util.ts."},
		{"", "mine", "pp.tsx", "This project has no file pp.tsx."},
		{"", "no-such-editor", "a/util.ts", "The editor no-such-editor is not installed, or not on PATH. Name another in Settings, under Editor."},
	} {
		t.Setenv("VISUAL", c.visual)
		os.Remove(log)
		var got []byte
		if err := Open(t.Context(), c.command, dir, c.place); err != nil {
			got = []byte(err.Error())
		} else {
			pt.Await(t, "the editor has run", func() bool {
				got, err = os.ReadFile(log)
				return err == nil
			})
		}
		if want := strings.ReplaceAll(c.want, "DIR", dir); string(got) != want {
			t.Errorf("%q with %q: got %s, want %s", c.place, c.command, got, want)
		}
	}
}
