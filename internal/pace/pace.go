// Package pace tunes the garbage collector for the command line. A program that uses kconv as a library keeps its
// own settings.
//
// Nearly all that kconv allocates dies with its document, so the default pace would collect a tiny heap hundreds
// of times a second, and a fixed higher GOGC would multiply the memory of a run that keeps a lot.
package pace

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// headroom is how far the heap may grow between collections.
	headroom = 20 << 20
	// leastGrowth and mostGrowth bound that, as percentages of the live heap.
	leastGrowth, mostGrowth = 60, 400
	// fewCores is the number below which the runtime gives no whole core to marking.
	fewCores = 4
)

type pauseKey struct{}

// Tune sets the collector's pace for the rest of the process, unless GOGC does, and returns a context for Pause.
func Tune(ctx context.Context) context.Context {
	if os.Getenv("GOGC") != "" {
		return ctx
	}
	followLiveHeap()
	if runtime.GOMAXPROCS(0) >= fewCores {
		return ctx
	}
	return context.WithValue(ctx, pauseKey{}, new(sync.Mutex))
}

// followLiveHeap sets the pace, and runs again after the next collection.
func followLiveHeap() {
	live, _, _ := heap()
	debug.SetGCPercent(int(max(leastGrowth, min(100*headroom/max(live, 1), mostGrowth))))
	runtime.AddCleanup(new(*byte), func(struct{}) { followLiveHeap() }, struct{}{})
}

// Pause is for a worker between two jobs. If a collection is nearly due, it runs now, while the other workers wait.
// On few cores that is a tenth faster than marking beside them, which takes long and slows each write meanwhile.
// It does nothing unless the context comes from Tune.
func Pause(ctx context.Context) {
	turn, tuned := ctx.Value(pauseKey{}).(*sync.Mutex)
	if !tuned {
		return
	}
	turn.Lock()
	defer turn.Unlock()
	// The runtime starts by itself at seven tenths of the way to its goal, at the earliest.
	if live, used, goal := heap(); 3*used > live+2*goal {
		runtime.GC()
	}
}

func heap() (live, used, goal uint64) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/goal:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64(), samples[1].Value.Uint64(), samples[2].Value.Uint64()
}
