package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// heapBudget is the heap that a run may grow to, if that saves it collections.
const heapBudget = 600 << 20

// PaceCollector has the garbage collector run seldom while the heap is small, and often once it is large: nearly all
// that a run keeps, it keeps to the end. It is for the process of the command line, and leaves GOGC in force.
func PaceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*heapBudget/(live[0].Value.Uint64()+1), 140), 600)) - 100)
	// This runs again after the next collection.
	runtime.AddCleanup(new(*int), func(struct{}) { PaceCollector() }, struct{}{})
}
