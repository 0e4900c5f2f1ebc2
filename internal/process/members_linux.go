package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

func living() (all []member) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if m, alive := look(pid); alive {
				all = append(all, m)
			}
		}
	}
	return all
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
