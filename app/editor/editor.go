// Package editor opens a file, at a line, in the person's own editor.
package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"

	"porthole/app/project"
	"porthole/internal/process"
)

// ErrNone means that the person has to name their editor.
var ErrNone = errors.New("Porthole found no editor. Name yours in Settings, under Editor.")

// known holds the editors that have a window of their own, in the order in which they are looked for.
var known = []struct {
	programs  []string
	arguments string
}{
	{[]string{"code", "cursor", "windsurf", "codium", "code-insiders"}, "--goto {file}:{line}:{column}"},
	{[]string{"zed", "zeditor", "subl"}, "{file}:{line}:{column}"},
	{[]string{"webstorm", "phpstorm", "pycharm", "rubymine", "goland", "idea", "kate"}, "--line {line} {file}"},
	{[]string{"gvim", "emacs", "gedit", "gnome-text-editor"}, "+{line} {file}"},
}

// Found returns the command of the editor that $VISUAL or $EDITOR names, or else of the first that is installed, or "".
func Found() string {
	for _, wanted := range []string{os.Getenv("VISUAL"), os.Getenv("EDITOR"), "*"} {
		wanted, _, _ = strings.Cut(wanted, " ")
		for _, family := range known {
			for _, program := range family.programs {
				if wanted != "*" && filepath.Base(wanted) != program {
					continue
				}
				if _, err := exec.LookPath(program); err == nil {
					return program + " " + family.arguments
				}
			}
		}
	}
	return ""
}

// Validate says what is wrong with a command that the person has typed.
func Validate(command string) error {
	words, err := split(command)
	if err != nil {
		return err
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return fmt.Errorf("The editor %s is not installed, or not on PATH. Name another in Settings, under Editor.", words[0])
	}
	return nil
}

func split(command string) ([]string, error) {
	words, err := shellwords.Parse(command)
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("The editor's command cannot be read: %s. Correct it in Settings, under Editor.", command)
	}
	if strings.Contains(command, "{file}") {
		return words, nil
	}
	for _, family := range known {
		if slices.Contains(family.programs, filepath.Base(words[0])) {
			return append(words, strings.Fields(family.arguments)...), nil
		}
	}
	return append(words, "{file}"), nil
}

// Open shows a place such as "src/Cart.tsx:12:5", of the project in dir, in the editor that command starts. With no
// command it uses the one that is [Found]. No shell is involved, so a file's name is only ever a name.
func Open(ctx context.Context, command, dir, place string) error {
	file, line, column, err := locate(ctx, dir, place)
	if err != nil {
		return err
	}
	if command = cmp.Or(command, Found()); command == "" {
		return ErrNone
	}
	if err := Validate(command); err != nil {
		return err
	}
	words, _ := split(command)
	fill := strings.NewReplacer("{file}", file, "{line}", strconv.Itoa(line), "{column}", strconv.Itoa(column))
	for i := range words {
		words[i] = fill.Replace(words[i])
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = dir
	return process.Detach(cmd)
}

var position = regexp.MustCompile(`(?s)^(.+?)(?::(\d+))?(?::(\d+))?$`)

func locate(ctx context.Context, dir, place string) (file string, line, column int, err error) {
	parts := position.FindStringSubmatch(place)
	if parts == nil {
		return "", 0, 0, errors.New("There is no file to open.")
	}
	line, _ = strconv.Atoi(parts[2])
	column, _ = strconv.Atoi(parts[3])
	file, err = find(ctx, dir, strings.TrimPrefix(parts[1], "file://"))
	return file, max(line, 1), max(column, 1), err
}

// find also takes the end of a path, since a server in a subfolder names its files from there.
func find(ctx context.Context, dir, name string) (string, error) {
	for _, path := range []string{filepath.Join(dir, name), name} {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && filepath.IsAbs(path) {
			return path, nil
		}
	}
	tree, _ := project.Survey(ctx, dir) // without it, nothing more is found
	var found []string
	for path := range tree {
		if strings.HasSuffix(path, filepath.Join("/", name)) {
			found = append(found, path)
		}
	}
	switch slices.Sort(found); len(found) {
	case 0:
		return "", fmt.Errorf("This project has no file %s.", name)
	case 1:
		return filepath.Join(dir, found[0]), nil
	}
	return "", fmt.Errorf("%s could be any of %d files, such as %s and %s.", name, len(found), found[0], found[1])
}
