package harness

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"porthole/app/project/projecttest"
)

// A Family is a process, first, and its descendants at one moment.
type Family []Member

// A Member is one process of a Family.
type Member struct {
	PID, Parent int
	// Name is cut to 15 bytes by the kernel: "WebKitWebProces".
	Name string

	started int
}

// See proc_pid_stat(5) for the fields: name, state, parent and start time.
var statFields = regexp.MustCompile(`\((.*)\) (\S) (\d+)(?: \S+){17} (\d+)`)

func look(pid int) (m Member, alive bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := statFields.FindStringSubmatch(string(stat))
	if fields == nil {
		return m, false
	}
	parent, _ := strconv.Atoi(fields[3])
	started, _ := strconv.Atoi(fields[4])
	return Member{pid, parent, fields[1], started}, fields[2] != "Z"
}

// FamilyOf returns a process with all that it has started, in whichever process group.
func FamilyOf(pid int) (family Family) {
	children := map[int]Family{}
	all, _ := process.Pids()
	for _, id := range all {
		if m, alive := look(int(id)); alive && m.PID == pid {
			family = Family{m}
		} else if alive {
			children[m.Parent] = append(children[m.Parent], m)
		}
	}
	for i := 0; i < len(family); i++ {
		family = append(family, children[family[i].PID]...)
	}
	return family
}

// Family returns the app's processes.
func (w *Window) Family() Family { return FamilyOf(w.cmd.Process.Pid) }

// Named returns the members with this name.
func (f Family) Named(name string) Family {
	return slices.DeleteFunc(slices.Clone(f), func(m Member) bool { return m.Name != name })
}

// ByAge returns the members, oldest first.
func (f Family) ByAge() Family {
	return slices.SortedFunc(slices.Values(f), func(a, b Member) int { return a.started - b.started })
}

var proportionalSize = regexp.MustCompile(`(?m)^Pss: +(\d+) kB`)

// Megabytes is the members' memory, with what processes share divided among them.
func (f Family) Megabytes() int {
	total := 0
	for _, m := range f {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", m.PID))
		if found := proportionalSize.FindSubmatch(rollup); found != nil {
			kilobytes, _ := strconv.Atoi(string(found[1]))
			total += kilobytes
		}
	}
	return total >> 10
}

// AwaitEnd waits until no member is left.
func (f Family) AwaitEnd(t testing.TB) {
	t.Helper()
	for _, m := range f {
		projecttest.Await(t, fmt.Sprintf("%s (%d) has ended", m.Name, m.PID), func() bool {
			now, alive := look(m.PID)
			return !alive || now.started != m.started
		})
	}
}
