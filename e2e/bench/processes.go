package main

import (
	"os"
	"regexp"
	"strconv"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

// descendants lists every process that the benchmark has started. As a subreaper it keeps those that detach, too.
func descendants() []*process.Process {
	all, _ := process.Processes()
	children := map[int32][]*process.Process{}
	for _, p := range all {
		if parent, err := p.Ppid(); err == nil {
			children[parent] = append(children[parent], p)
		}
	}
	found := children[int32(os.Getpid())]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].Pid]...)
	}
	return found
}

var pssLine = regexp.MustCompile(`(?m)^Pss:\s+(\d+) kB`)

// memoryMB is the proportional set size of all descendants.
func memoryMB() (total float64) {
	for _, p := range descendants() {
		data, _ := os.ReadFile("/proc/" + strconv.Itoa(int(p.Pid)) + "/smaps_rollup")
		if match := pssLine.FindSubmatch(data); match != nil {
			kB, _ := strconv.ParseFloat(string(match[1]), 64)
			total += kB / 1024
		}
	}
	return total
}

// endDescendants ends what a contender has left running, so that it does not slow the next.
func endDescendants() {
	for _, p := range descendants() {
		_ = p.Kill()
	}
	for {
		if _, err := syscall.Wait4(-1, nil, 0, nil); err != nil && err != syscall.EINTR {
			return
		}
	}
}
