package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// headroom is how far the heap may grow between collections while little of it is live.
	headroom = 20 << 20
	// leastGrowth and mostGrowth bound that, as percentages of what is live.
	leastGrowth, mostGrowth = 50, 300
)

// tuneCollector sets the garbage collector's pace, now and after each collection, unless GOGC does. Nearly all
// that kconv allocates dies with its document, so the default pace collects a tiny heap hundreds of times a second,
// and a fixed higher one would multiply the memory of a run that keeps a lot.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	growth := 100 * headroom / max(live[0].Value.Uint64(), 1)
	debug.SetGCPercent(int(max(leastGrowth, min(growth, mostGrowth))))
	runtime.AddCleanup(new(*byte), func(struct{}) { tuneCollector() }, struct{}{})
}
