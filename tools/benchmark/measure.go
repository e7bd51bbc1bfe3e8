//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"time"
)

// A sample is the cost of one run.
type sample struct {
	wall   time.Duration
	peakMB int64
}

func measure(command []string) (sample, error) {
	// On Linux a child's peak memory starts at its parent's, so that is reset. Elsewhere there is no such file.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	cmd := exec.Command(command[0], command[1:]...)
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	// All three tools exit with 1 when they have findings.
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return sample{}, fmt.Errorf("%s: %w", command[0], err)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return sample{wall, peak / 1e6}, nil
}

// summarise returns the median time and the highest memory.
func summarise(samples []sample) sample {
	slices.SortFunc(samples, func(a, b sample) int { return int(a.wall - b.wall) })
	summary := samples[len(samples)/2]
	for _, s := range samples {
		summary.peakMB = max(summary.peakMB, s.peakMB)
	}
	return summary
}
