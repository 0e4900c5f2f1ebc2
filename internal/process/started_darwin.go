package process

import (
	"time"

	"golang.org/x/sys/unix"
)

// Started returns when any process began.
func Started(pid int) (time.Time, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return time.Time{}, err
	}
	return time.Unix(info.Proc.P_starttime.Unix()), nil
}
