package process

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Started returns when any process began, to a hundredth of a second. gopsutil's answer can be a second off here.
func Started(pid int) (time.Time, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return time.Time{}, err
	}
	// The program's name, in brackets, may hold spaces. starttime is the 20th field after it.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	ticks, err := strconv.ParseInt(fields[19], 10, 64)
	if err != nil {
		return time.Time{}, err
	}
	var uptime unix.Timespec
	err = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime)
	// Linux rounds down, which would make a file that was written just before the start seem newer than it.
	return time.Now().Add(time.Duration(ticks+1)*10*time.Millisecond - time.Duration(uptime.Nano())), err
}
