package main

import (
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// The server is idle once it has allocated less than idleBytes in one idleTick.
	idleTick  = 250 * time.Millisecond
	idleBytes = 256 << 10
	// minGarbage is the least that is worth a collection.
	minGarbage = 8 << 20
)

// returnMemoryWhenIdle gives free memory back to the system after a burst of calls, a reset or an import. Left alone, an idle
// Go program holds on to it for minutes.
func returnMemoryWhenIdle(replacements func() uint64) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		var watch idleWatch
		samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
		for pause := idleTick; ; {
			select {
			case <-stopped:
				return
			case <-time.After(pause):
			}
			metrics.Read(samples)
			now := activity{allocated: samples[0].Value.Uint64(), replacements: replacements()}
			if pause = idleTick; watch.isDue(now, samples[1].Value.Uint64()) {
				start := time.Now()
				debug.FreeOSMemory()
				pause += 5 * time.Since(start) // however large the heap, this stays a small part of the server's time
			}
		}
	}()
	return func() { close(stopped) }
}

// activity is what the server has done since its start.
type activity struct {
	allocated, replacements uint64
}

// idleWatch knows the activity at the last look, and at the last return of memory.
type idleWatch struct {
	seen, returned activity
}

// isDue reports whether the server is idle, and may have left much garbage beside its live heap.
func (w *idleWatch) isDue(now activity, live uint64) bool {
	idle := now.allocated-w.seen.allocated < idleBytes
	w.seen = now
	if !idle || now.replacements == w.returned.replacements && now.allocated-w.returned.allocated < max(minGarbage, live/2) {
		return false
	}
	w.returned = now
	return true
}
