package pace

import (
	"runtime"
	"testing"
)

var sink []byte

// forcedWhileWorking makes garbage in small jobs, and counts the collections that Pause ran.
func forcedWhileWorking(pause func()) uint32 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range 500 {
		sink = make([]byte, 256<<10)
		pause()
	}
	runtime.ReadMemStats(&after)
	return after.NumForcedGC - before.NumForcedGC
}

func TestPauseCollectsOnlyWhenTuned(t *testing.T) {
	t.Setenv("GOGC", "")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	if forced := forcedWhileWorking(func() { Pause(t.Context()) }); forced != 0 {
		t.Errorf("%d collections were forced on a library's caller", forced)
	}
	tuned := Tune(t.Context())
	if forced := forcedWhileWorking(func() { Pause(tuned) }); forced == 0 || forced > 50 {
		t.Errorf("%d collections were forced for 125 MiB of garbage", forced)
	}
}
