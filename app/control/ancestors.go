package control

import (
	"os"
	"slices"

	"github.com/shirou/gopsutil/v4/process"
)

// Ancestors lists this process's parents, nearest first, without init.
func Ancestors() []int {
	var ancestors []int
	for pid := int32(os.Getppid()); pid > 1 && len(ancestors) < 64; {
		ancestors = append(ancestors, int(pid))
		var err error
		if pid, err = (&process.Process{Pid: pid}).Ppid(); err != nil {
			break
		}
	}
	return ancestors
}

// Starter returns the first of the ancestors that is no shell: for a hook, its agent. It is 0 if there is none.
func Starter(ancestors []int) int {
	for _, pid := range ancestors {
		name, _ := (&process.Process{Pid: int32(pid)}).Name()
		if !slices.Contains([]string{"sh", "dash", "bash", "zsh", "fish"}, name) {
			return pid
		}
	}
	return 0
}
