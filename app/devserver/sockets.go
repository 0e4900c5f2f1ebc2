package devserver

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A listener is a listening TCP socket. Its process is unknown when it is another user's.
type listener struct {
	address netip.AddrPort
	inode   string
	pid     int
	program string
	folder  string // the process's working directory
}

func (l listener) port() int { return int(l.address.Port()) }

// onLoopback reports whether this machine's own names reach the socket.
func (l listener) onLoopback() bool {
	return l.address.Addr().IsLoopback() || l.address.Addr().IsUnspecified()
}

// listeners returns the sockets that listen on loopback, by port.
func listeners() []listener {
	all, err := askKernel()
	if err != nil {
		all = readSocketTables()
	}
	all = slices.DeleteFunc(all, func(l listener) bool { return !l.onLoopback() })
	pids := owners(all)
	for i := range all {
		if l := &all[i]; pids[l.inode] != 0 {
			l.pid = pids[l.inode]
			l.folder, _ = os.Readlink(procPath(l.pid, "cwd"))
			program, _ := os.Readlink(procPath(l.pid, "exe"))
			l.program = filepath.Base(strings.TrimSuffix(program, " (deleted)"))
		}
	}
	slices.SortStableFunc(all, func(a, b listener) int { return a.port() - b.port() })
	return all
}

func procPath(pid int, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

var lastOwners struct {
	sync.Mutex
	pids map[string]int
}

// owners maps each socket's inode to a process that holds it. That takes reading every process's descriptors,
// so the answer is reused until a socket is new or its process has gone.
func owners(all []listener) map[string]int {
	lastOwners.Lock()
	defer lastOwners.Unlock()
	if !slices.ContainsFunc(all, func(l listener) bool {
		pid, known := lastOwners.pids[l.inode]
		_, gone := os.Readlink(procPath(pid, "cwd"))
		return !known || pid != 0 && gone != nil
	}) {
		return lastOwners.pids
	}
	pids := map[string]int{}
	for _, l := range all {
		pids[l.inode] = 0
	}
	processes, _ := os.ReadDir("/proc")
	for _, entry := range processes {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		descriptors, _ := os.ReadDir(procPath(pid, "fd"))
		for _, fd := range descriptors {
			target, _ := os.Readlink(procPath(pid, "fd/"+fd.Name()))
			inode := strings.TrimPrefix(strings.TrimSuffix(target, "]"), "socket:[")
			// Between fork and exec, a child of Porthole briefly holds Porthole's own sockets.
			if owner, wanted := pids[inode]; wanted && (owner == 0 || pid == os.Getpid()) {
				pids[inode] = pid
			}
		}
	}
	lastOwners.pids = pids
	return pids
}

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

// PortInUse reports whether something listens on that port of loopback.
func PortInUse(port int) bool {
	return slices.ContainsFunc(listeners(), func(l listener) bool { return l.port() == port })
}
