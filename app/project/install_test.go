package project_test

import (
	"fmt"
	"testing"

	"porthole/app/project"
	pt "porthole/app/project/projecttest"
)

func TestInstallsOfAWorktree(t *testing.T) {
	t.Parallel()
	const needs = `{"devDependencies": {"vite": "8"}}`
	own := pt.New(t, pt.Files{"web/node_modules/a": ""})
	for want, files := range map[string]pt.Files{
		"[]":                        {"package.json": `{"scripts": {}}`, "fixture/package.json": needs},
		"[npm ci composer install]": {"package.json": needs, "package-lock.json": "", "composer.json": "{}"},
		"[cd web && yarn install]":  {"web/package.json": needs, "web/yarn.lock": ""},
		"[pnpm install]":            {"package.json": "{}", "pnpm-lock.yaml": "", "pnpm-workspace.yaml": "", "web/package.json": needs},
	} {
		if got := fmt.Sprint(project.Installs(own, pt.New(t, files))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
