package unboundedloop

import (
	"database/sql"
	"errors"
	"log"
	"math/rand/v2"
	"net"
	"os"
	"sync/atomic"
	"time"
)

func noCap(u string) {
	for fetch(u) != nil { // want "for as long as"
		pause()
	}
}

func openDatabase(db *sql.DB) {
ping: // want "for as long as"
	if err := db.Ping(); err != nil {
		pause()
		goto ping
	}
}

func dial(addr string) net.Conn {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		pause()
		return dial(addr) // want "for as long as"
	}
	return conn
}

func countNeverGrows(u string, n int) error {
	err := fetch(u)
	if err != nil && n < 3 {
		pause()
		return countNeverGrows(u, n) // want "for as long as"
	}
	return err
}

func throttlingSkipsCount(u string) {
	failures := 0
	for failures < 3 { // want "for as long as"
		resp, err := client.Get(u)
		if err == nil && resp.StatusCode == 429 {
			pause()
			continue
		}
		if err == nil {
			return
		}
		failures++
	}
}

func attemptGivenBack(u string) {
	for i := 0; i < 3; i++ { // want "for as long as"
		resp, err := client.Get(u)
		if err != nil || resp.StatusCode < 500 {
			return
		}
		if resp.StatusCode == 503 {
			i--
		}
		pause()
	}
}

func shadowed(u string) {
	tries := 0
	for tries < 3 && fetch(u) != nil { // want "for as long as"
		tries := tries + 1
		log.Printf("attempt %d failed", tries)
		pause()
	}
}

type allowance struct{ left int }

func (a allowance) spend() bool {
	a.left--
	return a.left > 0
}

func countedOnACopy(u string) {
	a := allowance{3}
	for fetch(u) != nil && a.spend() { // want "for as long as"
		pause()
	}
}

func breakLeavesOnlyTheSwitch(u string) {
	for n := 0; ; n++ { // want "for as long as"
		switch err := fetch(u); {
		case err == nil:
			return
		case n > 3:
			break
		default:
			pause()
		}
	}
}

type budget struct{ used, limit int }

func (b *budget) next() bool {
	b.used++
	return b.used <= b.limit
}

func countedInAStruct(u string) {
	for b := (&budget{limit: 4}); b.next(); pause() {
		if fetch(u) == nil {
			return
		}
	}
}

func cappedByEquality(u string, limit uint8) {
	for n := uint8(0); fetch(u) != nil; n++ {
		if n == limit {
			return
		}
		pause()
	}
}

func cappedByDelay(u string) {
	for d := time.Second; fetch(u) != nil && d < time.Minute; d += d / 2 {
		time.Sleep(rand.N(d))
	}
}

func cappedByErrorsKept(u string) error {
	var errs []error
	for len(errs) < 3 {
		err := fetch(u)
		if err == nil {
			return nil
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func cappedBySchedule(u string, waits []time.Duration) {
	for fetch(u) != nil && len(waits) > 0 {
		time.Sleep(waits[0])
		waits = waits[1:]
	}
}

func cappedByAtomic(u string) {
	var n atomic.Int32
	for fetch(u) != nil && n.Add(1) < 5 {
		pause()
	}
}

func cappedPerStatus(u string) {
	seen := map[int]int{}
	for {
		resp, err := client.Get(u)
		if err != nil || resp.StatusCode < 500 {
			return
		}
		if seen[resp.StatusCode]++; seen[resp.StatusCode] > 3 {
			return
		}
		pause()
	}
}

func cappedByFlag(u string) {
	retried := false
	for fetch(u) != nil && !retried {
		retried = true
	}
}

func localOperation(path string) {
	for os.Remove(path) != nil {
		pause()
	}
}
