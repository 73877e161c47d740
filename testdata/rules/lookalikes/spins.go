package lookalikes

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"
)

func raise(peak *atomic.Int64, v int64) {
	for {
		if old := peak.Load(); v <= old || peak.CompareAndSwap(old, v) {
			return
		}
	}
}

func readUninterrupted(f *os.File, p []byte) (int, error) {
	for {
		if n, err := f.Read(p); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}

func lock(path string) *os.File {
	for {
		f, err := os.OpenFile(path+".lock", os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			return f
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func scratchDir(parent string) (string, error) {
retry:
	dir := filepath.Join(parent, strconv.Itoa(rand.Int()))
	err := os.Mkdir(dir, 0o700)
	if os.IsExist(err) {
		goto retry
	}
	return dir, err
}

func refreshCached(cached *atomic.Pointer[[]byte], u string) {
	for {
		old := cached.Load()
		var data []byte
		for range 3 {
			var err error
			if data, err = send("GET", u, nil); err == nil { // want "no further attempt"
				break
			}
			time.Sleep(time.Second) // want "no jitter"
		}
		if cached.CompareAndSwap(old, &data) {
			return
		}
	}
}
