package control

import (
	"os"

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
