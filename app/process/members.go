package process

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A member is a living process. Its start time tells it from a later one with the same id.
type member struct {
	pid, parent, group int
	started            string
}

// members returns the processes of a group, without its warden, and their descendants that have left it.
func members(group int) []member {
	entries, _ := os.ReadDir("/proc")
	var found []member
	children := map[int][]member{}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || pid == group {
			continue
		}
		switch m, alive := look(pid); {
		case !alive:
		case m.group == group:
			found = append(found, m)
		default:
			children[m.parent] = append(children[m.parent], m)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}

func look(pid int) (m member, alive bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return member{}, false
	}
	// See proc_pid_stat(5). Fields are counted from the end of the name, which may itself hold spaces and brackets.
	const state, parent, group, threads, started = 0, 1, 2, 17, 19
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= started || fields[state] == "Z" && fields[threads] == "1" {
		return member{}, false
	}
	m = member{pid: pid, started: fields[started]}
	m.parent, _ = strconv.Atoi(fields[parent])
	m.group, _ = strconv.Atoi(fields[group])
	return m, true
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
