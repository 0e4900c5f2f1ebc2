package process

import (
	"slices"
	"syscall"
	"time"
)

// A member is a living process. Its start time tells it from a later one with the same id.
//
// Each system has its own living and look. gopsutil does not serve here: it gives no process group, and in a container
// the start times that it computes drift.
type member struct {
	pid, parent, group int
	started            string
}

// members returns the processes of a group, without its warden, and their descendants that have left it.
func members(group int) []member {
	var found []member
	children := map[int][]member{}
	for _, m := range living() {
		if m.group != group {
			children[m.parent] = append(children[m.parent], m)
		} else if m.pid != group {
			found = append(found, m)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}

func (m member) alive() bool {
	now, alive := look(m.pid)
	return alive && now.started == m.started
}

func (m member) signal(signal syscall.Signal) {
	if m.alive() {
		_ = syscall.Kill(m.pid, signal)
	}
}

func awaitExit(list []member, limit time.Duration) {
	tick := time.NewTicker(5 * time.Millisecond)
	defer tick.Stop()
	for deadline := time.Now().Add(limit); slices.ContainsFunc(list, member.alive) && time.Now().Before(deadline); {
		<-tick.C
	}
}
