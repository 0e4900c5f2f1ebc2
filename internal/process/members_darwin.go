package process

import (
	"strconv"

	"golang.org/x/sys/unix"
)

func living() (all []member) {
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range table {
		if m, alive := memberOf(&table[i]); alive {
			all = append(all, m)
		}
	}
	return all
}

func look(pid int) (m member, alive bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return member{}, false
	}
	return memberOf(info)
}

func memberOf(info *unix.KinfoProc) (m member, alive bool) {
	const zombie = 5 // SZOMB in sys/proc.h
	return member{
		pid: int(info.Proc.P_pid), parent: int(info.Eproc.Ppid), group: int(info.Eproc.Pgid),
		started: strconv.FormatInt(info.Proc.P_starttime.Nano(), 10),
	}, info.Proc.P_stat != zombie
}
