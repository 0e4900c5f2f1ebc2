//go:build !likemac

package ports

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

func listening() ([]Listener, error) {
	all, err := askKernel()
	if err != nil {
		if all, err = readSocketTables(); err != nil {
			return nil, err
		}
	}
	all = slices.DeleteFunc(all, Listener.beyondLoopback)
	pids := owners(all)
	for i := range all {
		if l := &all[i]; pids[l.ID] != 0 {
			l.PID = pids[l.ID]
			l.Folder, _ = os.Readlink(procPath(l.PID, "cwd"))
			program, _ := os.Readlink(procPath(l.PID, "exe"))
			l.Program = filepath.Base(strings.TrimSuffix(program, " (deleted)"))
		}
	}
	return all, nil
}

func procPath(pid int, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

var lastOwners struct {
	sync.Mutex
	pids map[string]int
}

// owners maps each socket's inode to a process that holds it. That takes reading every process's descriptors,
// so the answer is reused until a socket is new or its process has gone.
func owners(all []Listener) map[string]int {
	lastOwners.Lock()
	defer lastOwners.Unlock()
	if !slices.ContainsFunc(all, func(l Listener) bool {
		pid, known := lastOwners.pids[l.ID]
		_, gone := os.Readlink(procPath(pid, "cwd"))
		return !known || pid != 0 && gone != nil
	}) {
		return lastOwners.pids
	}
	pids := map[string]int{}
	for _, l := range all {
		pids[l.ID] = 0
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
