package collector

import (
	"os"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestALargeHeapOfNumbersGrowsLittleBetweenCollections(t *testing.T) {
	if os.Getenv("GOGC") != "" {
		t.Skip("GOGC is set")
	}
	const held = 600 << 20
	numbers, goal := make([]byte, held), []metrics.Sample{{Name: "/gc/heap/goal:bytes"}}
	for range 1000 {
		runtime.GC()
		if metrics.Read(goal); goal[0].Value.Uint64() < held*5/4 {
			runtime.KeepAlive(numbers)
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("a heap of %d bytes may grow to %d", len(numbers), goal[0].Value.Uint64())
}
