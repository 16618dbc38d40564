//go:build !linux

package e2e

import "os"

// peakMiB is measured only on Linux.
func peakMiB(*os.ProcessState) int64 { return 0 }
