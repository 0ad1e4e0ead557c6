// Package collector paces the garbage collector of the program that imports it, unless GOGC is set.
//
// By default the heap doubles between collections. That is too little for a command that ends
// within milliseconds, and too much for a large network, whose numbers need no scanning.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The heap may grow by leastRoom, by a part of what is live, or by all that has to be scanned, whichever is most.
const leastRoom, parts = 32 << 20, 6

// smallestHeap is the runtime's own least heap at a GOGC of 100.
const smallestHeap = 4 << 20

// An init function runs early enough to spare the other packages' their collections.
func init() {
	if os.Getenv("GOGC") == "" {
		pace(0, 0)
	}
}

func percent(live, scanned uint64) int {
	return int(100 * max(leastRoom, live/parts, scanned) / max(live, smallestHeap))
}

// pace sets the room for one cycle, and runs again after it.
func pace(live, scanned uint64) {
	debug.SetGCPercent(percent(live, scanned))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(heap)
		pace(heap[0].Value.Uint64(), heap[1].Value.Uint64())
	}, struct{}{})
}
