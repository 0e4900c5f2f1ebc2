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

// PortInUse reports whether something listens on that port of loopback.
func PortInUse(port int) bool {
	return slices.ContainsFunc(listeners(), func(l listener) bool { return l.port() == port })
}
