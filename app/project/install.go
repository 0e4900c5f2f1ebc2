package project

import (
	"os"
	"path/filepath"
	"strings"
)

// Installs returns the commands that install the dependencies which a new worktree lacks. It goes by the project's
// own folder for where packages belong.
func Installs(projectDir, worktree string) (commands []Command) {
	has := func(dir ...string) bool {
		_, err := os.Stat(filepath.Join(dir...))
		return err == nil
	}
	workspace := false
	for _, pattern := range []string{"package.json", "*/package.json", "*/*/package.json"} {
		for _, file := range Match(worktree, []string{pattern}) {
			folder := filepath.Dir(file)
			dir := filepath.Join(worktree, folder)
			manifest, _ := readManifest(dir) // the install reports a broken one
			root := manifest.Get("workspaces") != nil || has(dir, "pnpm-workspace.yaml")
			needs := root || manifest.Get("dependencies") != nil || manifest.Get("devDependencies") != nil
			if workspace || !needs || strings.Contains(file, "node_modules/") || has(dir, "node_modules") || folder != "." && !has(projectDir, folder, "node_modules") {
				continue
			}
			line := packageManager(dir, manifest) + " install"
			if line == "npm install" && has(dir, "package-lock.json") {
				line = "npm ci"
			}
			commands, workspace = append(commands, Command{Line: line, Dir: folder}), root && folder == "."
		}
	}
	for _, other := range [][3]string{{"composer.json", "vendor", "composer install"}, {"uv.lock", ".venv", "uv sync"}} {
		if has(worktree, other[0]) && !has(worktree, other[1]) {
			commands = append(commands, Command{Line: other[2]})
		}
	}
	return commands
}
