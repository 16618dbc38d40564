package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapBudget is the heap that a run may grow to, if that saves it collections.
	heapBudget = 600 << 20
	// memoryBudget includes the memory that is free, which the runtime otherwise keeps. A run that needs more gets it.
	memoryBudget = 850 << 20
)

// PaceCollector has the garbage collector run seldom while the heap is small, and often once it is large: nearly all
// that a run keeps, it keeps to the end. It is for the process of the command line, and leaves GOGC and GOMEMLIMIT in force.
func PaceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*heapBudget/(live[0].Value.Uint64()+1), 140), 600)) - 100)
	debug.SetMemoryLimit(int64(max(memoryBudget, live[0].Value.Uint64()*3/2)))
	// This runs again after the next collection.
	runtime.AddCleanup(new(*int), func(struct{}) { PaceCollector() }, struct{}{})
}
