package e2e

import (
	"os"
	"syscall"
)

func peakMiB(state *os.ProcessState) int64 { return state.SysUsage().(*syscall.Rusage).Maxrss >> 10 }
