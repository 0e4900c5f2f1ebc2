package evidence

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"porthole/internal/files"
)

// ownerEnding is that of the file beside a baseline that names its project's folder.
const ownerEnding = ".owner"

// dropOrphans removes the baselines of folders that are gone, since each worktree has its own. The stores of all
// folders are at the same depth.
func (k Keeper) dropOrphans() {
	_ = files.WritePrivate(k.Store+ownerEnding, []byte(k.Dir)) // without it, the baseline is only kept for longer
	all := filepath.Dir(filepath.Dir(k.Store))
	owners, _ := fs.Glob(os.DirFS(all), "*/*"+ownerEnding)
	for _, owner := range owners {
		owner = filepath.Join(all, owner)
		dir, err := os.ReadFile(owner)
		if _, gone := os.Stat(string(dir)); err == nil && errors.Is(gone, fs.ErrNotExist) && os.RemoveAll(strings.TrimSuffix(owner, ownerEnding)) == nil {
			_ = os.Remove(owner)
		}
	}
}
