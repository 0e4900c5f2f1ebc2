package devserver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"porthole/app/project"
)

// isWorktree reports whether dir is the top of a linked git worktree.
func isWorktree(dir string) bool {
	link, err := os.ReadFile(filepath.Join(dir, ".git"))
	return err == nil && strings.Contains(string(link), "/worktrees/")
}

// inWorktree reports whether dir lies in a linked git worktree, which shares its project's settings but not its servers.
func inWorktree(dir string) bool {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return isWorktree(dir)
		}
	}
	return false
}

// within reports whether folder belongs to the checkout at dir, and not to a worktree that is kept inside it.
func within(dir, folder string) bool {
	for ; folder != dir; folder = filepath.Dir(folder) {
		if folder == filepath.Dir(folder) || !strings.HasPrefix(folder, dir) || isWorktree(folder) {
			return false
		}
	}
	return true
}

// inAnotherProject reports whether folder belongs to a project other than dir's. The folders of nginx, Docker and the
// like belong to none, and neither does a repository's top that starts the servers of dir.
func inAnotherProject(dir, folder string) bool {
	home, _ := os.UserHomeDir()
	if !filepath.IsAbs(folder) || within(dir, folder) {
		return false
	}
	for ; folder != home && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		for _, mark := range []string{".git", ".porthole", "package.json"} {
			if _, err := os.Lstat(filepath.Join(folder, mark)); err == nil {
				return !within(folder, dir)
			}
		}
	}
	return false
}

// SiteCheck returns a check that refuses an address at which another checkout of the project in dir is served: what
// passes there says nothing about this one. Any other project's server is fine.
func SiteCheck(dir string) func(ctx context.Context, address string) error {
	var unrelated sync.Map // folders, so that git is asked about each only once
	return func(ctx context.Context, address string) error {
		s := takeSurvey(dir)
		l, _ := s.at(address)
		if _, known := unrelated.Load(l.Folder); known || !filepath.IsAbs(l.Folder) || within(s.dir, l.Folder) {
			return nil
		}
		if !project.InAnotherCheckout(ctx, s.dir, l.Folder) {
			if ctx.Err() == nil {
				unrelated.Store(l.Folder, true)
			}
			return nil
		}
		return fmt.Errorf("port %d is served from %s, another checkout of this project: start this checkout's own server, "+
			"and open paths rather than whole addresses", l.Port(), l.Folder)
	}
}
