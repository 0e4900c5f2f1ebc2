package scripted

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/project/projecttest"
	"porthole/app/threads/terminal/clients"
)

// FollowRecipes connects the named agent to Porthole as the docs say, for the project in dir and the HOME in env.
// edit, if not nil, changes each recipe's text first.
func FollowRecipes(t testing.TB, agent, dir string, env []string, edit func(string) string) {
	t.Helper()
	for _, recipe := range clients.Recipes("porthole") {
		if recipe.Client != agent {
			continue
		}
		if edit != nil {
			recipe.Text = edit(recipe.Text)
		}
		if recipe.File == "" {
			cmd := exec.Command("sh", "-c", recipe.Text)
			cmd.Dir, cmd.Env = dir, env
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", recipe.Text, err, out)
			}
			continue
		}
		root, name := dir, recipe.File
		if inHome, found := strings.CutPrefix(name, "~/"); found {
			root, name = homeIn(env), inHome
		}
		content, _ := os.ReadFile(filepath.Join(root, name))
		projecttest.Write(t, root, projecttest.Files{name: added(content, recipe.Text)})
	}
}

func homeIn(env []string) (home string) {
	for _, variable := range env {
		if value, found := strings.CutPrefix(variable, "HOME="); found {
			home = value
		}
	}
	return home
}

// added merges two JSON objects, and joins any other texts.
func added(content []byte, text string) string {
	var before, more object
	if json.Unmarshal(content, &before) != nil || json.Unmarshal([]byte(text), &more) != nil {
		return string(content) + text + "\n"
	}
	maps.Copy(before, more)
	merged, _ := json.Marshal(before)
	return string(merged)
}
