package cli

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// By Go's default the heap doubles between collections. While it is small that means many collections, which free
// little, since most types stay alive. Once it is large, it means gigabytes. So it grows by a fixed amount, within bounds.
const (
	heapRoom                   = 512 << 20
	minGCPercent, maxGCPercent = 50, 600
)

// paceCollector sets how far the heap may grow, from now on, unless the user has set GOGC.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(maxGCPercent)
	go func() {
		live, percent := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, maxGCPercent
		for range time.Tick(50 * time.Millisecond) {
			metrics.Read(live)
			if next := int(min(max(100*heapRoom/(live[0].Value.Uint64()+1), minGCPercent), maxGCPercent)); next != percent {
				percent = next
				debug.SetGCPercent(percent)
			}
		}
	}()
}
