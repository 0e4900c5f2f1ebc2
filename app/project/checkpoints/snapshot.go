package checkpoints

import (
	"crypto/sha1"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"porthole/app/project"
)

// What one checkpoint holds.
const (
	largestFile = 20 << 20
	mostFiles   = 100_000
	mostBytes   = 2 << 30
	// mostListed is how many entries of an ignored folder are noted one by one.
	mostListed = 200
)

// A path is from the thread's folder. It is stored escaped, since JSON would spoil a name that is not UTF-8.
type path string

func (p path) MarshalText() ([]byte, error) { return []byte(url.PathEscape(string(p))), nil }

func (p *path) UnmarshalText(text []byte) error {
	name, err := url.PathUnescape(string(text))
	*p = path(name)
	return err
}

func (p path) parent() path { return path(filepath.Dir(string(p))) }

// A version is a file's content and mode. The zero version is no file.
type version struct {
	Blob string `json:"blob,omitempty"`
	// Mode is the permissions, or fs.ModeSymlink.
	Mode fs.FileMode `json:"mode,omitempty"`
}

func (v version) isFile() bool { return v.Blob != "" && v.Mode != fs.ModeSymlink }

func (v version) gitMode() string {
	switch {
	case v.Mode == fs.ModeSymlink:
		return "120000"
	case v.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

var usualModes = map[string]fs.FileMode{"120000": fs.ModeSymlink, "100755": 0o755, "100644": 0o644}

func modeOf(info fs.FileInfo) fs.FileMode {
	if info.Mode()&fs.ModeSymlink != 0 {
		return fs.ModeSymlink
	}
	return info.Mode().Perm()
}

func blobID(content []byte) string {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// A snapshot is the folder at one moment.
type snapshot struct {
	Tree string `json:"tree"`
	// Modes holds the permissions that git does not keep.
	Modes map[path]fs.FileMode `json:"modes"`
	// Others is what was there and is not kept. "dir/" stands for all that is in a folder, and "dir/." for the folder alone.
	Others map[path]other `json:"others"`
}

type other struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
	// Why is set for a file of the project that cannot be kept. Without it, the file is ignored.
	Why string `json:"why,omitempty"`
}

func otherOf(info fs.FileInfo, why string) other {
	return other{info.Size(), info.ModTime().UnixNano(), why}
}

// covers reports whether a path may have been there without being kept.
func (s snapshot) covers(name path) bool {
	if _, found := s.Others[name]; found {
		return true
	}
	for dir := name.parent(); dir != "."; dir = dir.parent() {
		if _, found := s.Others[dir+"/"]; found {
			return true
		}
	}
	return false
}

// bareFolderAbove returns the nearest folder around a path that was there with no kept file in it, or "".
func (s snapshot) bareFolderAbove(name path) path {
	for dir := name.parent(); dir != "."; dir = dir.parent() {
		if _, found := s.Others[dir+"/."]; found {
			return dir
		}
	}
	return ""
}

// take keeps the project's files, and those in also even if they are ignored by now.
func (s *session) take(also map[path]version) (snapshot, error) {
	tree, err := project.Survey(s.ctx, s.Dir)
	if err != nil {
		return snapshot{}, err
	}
	wanted := map[path]bool{}
	for name := range tree {
		wanted[path(name)] = true
	}
	for name := range also {
		wanted[name] = true
	}
	snap := snapshot{Modes: map[path]fs.FileMode{}, Others: map[path]other{}}
	kept, folders, total := map[path]bool{}, map[path]bool{".": true}, int64(0)
	for name := range wanted {
		full := filepath.Join(s.Dir, string(name))
		info, err := os.Lstat(full)
		switch {
		case err != nil || info.IsDir() || !s.isFolder(name.parent(), folders):
		case info.Size() > largestFile:
			snap.Others[name] = otherOf(info, fmt.Sprintf("it is larger than %d MB", largestFile>>20))
		case modeOf(info) != fs.ModeSymlink && (!info.Mode().IsRegular() || unix.Access(full, unix.R_OK) != nil):
			snap.Others[name] = otherOf(info, "it cannot be read")
		case isDatabase(full):
			// Replacing it under a server would lose what that writes next, or spoil it.
			snap.Others[name] = otherOf(info, "it is a database, which a server may have open")
		case isDatabase(journalEnding.ReplaceAllString(full, "")):
		default:
			kept[name], total = true, total+info.Size()
			if v := (version{Mode: modeOf(info)}); v.Mode != usualModes[v.gitMode()] {
				snap.Modes[name] = v.Mode
			}
		}
	}
	if len(kept) > mostFiles || total > mostBytes {
		return snapshot{}, fmt.Errorf("the folder has more than %d files or %d GB that .gitignore does not leave out; add generated files to it", mostFiles, mostBytes>>30)
	}
	s.noteOthers(&snap, kept, folders)
	snap.Tree, err = s.store(kept)
	return snap, err
}

var journalEnding = regexp.MustCompile(`-(wal|shm|journal)$`)

func isDatabase(full string) bool {
	const header = "SQLite format 3\x00"
	if !slices.Contains([]string{".db", ".db3", ".sqlite", ".sqlite3"}, filepath.Ext(full)) {
		return false
	}
	file, err := os.OpenFile(full, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(header))))
	return string(start) == header
}

// isFolder reports whether a path leads through real folders alone. known holds the answers so far.
func (s *session) isFolder(dir path, known map[path]bool) bool {
	if _, found := known[dir]; !found && dir != "." {
		info, err := os.Lstat(filepath.Join(s.Dir, string(dir)))
		known[dir] = s.isFolder(dir.parent(), known) && err == nil && info.IsDir()
	}
	return dir == "." || known[dir]
}

// noteOthers lists what lies beside the kept files. Without that, a file that a turn stops ignoring would pass for
// a new one, and an undo would delete it.
func (s *session) noteOthers(snap *snapshot, kept, folders map[path]bool) {
	for dir, real := range folders {
		if !real {
			continue
		}
		entries, err := os.ReadDir(filepath.Join(s.Dir, string(dir)))
		if err != nil {
			snap.Others[dir+"/"] = other{}
		}
		for _, entry := range entries {
			name := path(filepath.Join(string(dir), entry.Name()))
			if _, noted := snap.Others[name]; !noted && !kept[name] && !folders[name] && entry.Name() != ".git" {
				maps.Copy(snap.Others, s.othersAt(name))
			}
		}
	}
}

func (s *session) othersAt(top path) map[path]other {
	found, seen := map[path]other{}, 0
	err := filepath.WalkDir(filepath.Join(s.Dir, string(top)), func(full string, entry fs.DirEntry, err error) error {
		if seen++; err != nil || seen > mostListed {
			return fs.ErrInvalid
		}
		name, _ := filepath.Rel(s.Dir, full)
		if entry.IsDir() {
			found[path(name)+"/."] = other{}
		} else if info, err := entry.Info(); err == nil {
			found[path(name)] = otherOf(info, "")
		}
		return nil
	})
	if err != nil {
		return map[path]other{top + "/": {}}
	}
	return found
}

// store brings the store's index up to date, which reads only the files that have changed, and returns its tree.
func (s *session) store(kept map[path]bool) (string, error) {
	listed, err := s.git(s.ctx, "", "ls-files", "-z")
	if err != nil {
		// The index only saves time.
		if listed = ""; s.ctx.Err() != nil || os.Remove(filepath.Join(s.repository(), "index")) != nil {
			return "", err
		}
	}
	var gone, present strings.Builder
	for name := range strings.SplitSeq(listed, "\x00") {
		if name != "" && !kept[path(name)] {
			gone.WriteString("0 " + strings.Repeat("0", 40) + "\t" + name + "\x00")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(kept)) {
		present.WriteString(string(name) + "\x00")
	}
	// Whatever writes the index must see the files, or git overlooks an edit from the second in which it last looked.
	inFolder := func(input string, args ...string) (string, error) {
		cmd := s.command(append([]string{"--work-tree=."}, args...)...)
		cmd.Dir = s.Dir
		return run(s.ctx, cmd, input)
	}
	if gone.Len() > 0 {
		if _, err := inFolder(gone.String(), "update-index", "-z", "--index-info"); err != nil {
			return "", err
		}
	}
	if _, err := inFolder(present.String(), "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return "", err
	}
	tree, err := inFolder("", "write-tree")
	return strings.TrimSpace(tree), err
}

// filesOf lists what a snapshot keeps.
func (s *session) filesOf(snap snapshot) (map[path]version, error) {
	listed, err := s.git(s.ctx, "", "ls-tree", "-r", "-z", snap.Tree)
	files := map[path]version{}
	for line := range strings.SplitSeq(listed, "\x00") {
		entry, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(entry); len(fields) == 3 && fields[1] == "blob" {
			v := version{fields[2], usualModes[fields[0]]}
			if mode, unusual := snap.Modes[path(name)]; unusual {
				v.Mode = mode
			}
			files[path(name)] = v
		}
	}
	return files, err
}
