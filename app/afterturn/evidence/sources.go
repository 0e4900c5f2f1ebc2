package evidence

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff/lcs"

	"porthole/app/project"
)

// A baseline keeps a digest of each file, from which the lines that have changed are found later. A script's is a hash
// for each line, with spaces between. Any other file's is one hash.

var (
	isScript = regexp.MustCompile(`\.([cm]?[jt]sx?|vue|svelte|astro)$`)
	// No walk could run these.
	isNoCode = regexp.MustCompile(`(?i)^\.(porthole|github)/|(^|/)(\.git\w+|package-lock\.json|pnpm-lock\.yaml|go\.sum|license)$|\.(md|lock)$|\.d\.ts$|[._](test|spec)\.\w+$`)
)

// largestSource bounds what is read. A larger file is known by its size.
const largestSource = 1 << 20

// digests holds each file's last, so that only changed files are read again.
var digests sync.Map

type knownDigest struct {
	size, modified int64
	digest         string
}

// Sources returns the digests of the project's code, by path.
func Sources(ctx context.Context, dir string) map[string]string {
	tree, err := project.Survey(ctx, dir)
	if err != nil {
		return nil // nothing is then said of what ran
	}
	sources := map[string]string{}
	for name := range tree {
		path := filepath.Join(dir, name)
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() || isNoCode.MatchString(name) {
			continue
		}
		now := knownDigest{size: info.Size(), modified: info.ModTime().UnixNano()}
		if last, ok := digests.Load(path); ok && last.(knownDigest).size == now.size && last.(knownDigest).modified == now.modified {
			now = last.(knownDigest)
		} else {
			now.digest = digestFile(path, now.size)
			digests.Store(path, now)
		}
		sources[name] = now.digest
	}
	return sources
}

func digestFile(path string, size int64) string {
	if size > largestSource {
		return fmt.Sprint(size)
	}
	data, _ := os.ReadFile(path) // one that cannot be read counts as empty
	if isScript.MatchString(path) {
		return digestLines(string(data))
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

// digestLines takes no notice of indentation, line ends or a byte order mark.
func digestLines(text string) string {
	var hashes []string
	for line := range strings.SplitSeq(strings.TrimRight(strings.TrimPrefix(text, "\uFEFF"), "\r\n"), "\n") {
		hash := fnv.New32a()
		hash.Write([]byte(strings.TrimSpace(line)))
		hashes = append(hashes, fmt.Sprintf("%x", hash.Sum32()))
	}
	return strings.Join(hashes, " ")
}

// changedLines counts from 1, in order. Where lines were only removed, the one that follows stands for them.
func changedLines(before, now string) (lines []int) {
	for _, edit := range lcs.DiffLines(strings.Fields(before), strings.Fields(now)) {
		for line := edit.ReplStart; line < max(edit.ReplEnd, edit.ReplStart+1); line++ {
			lines = append(lines, line+1)
		}
	}
	return slices.Compact(lines)
}
