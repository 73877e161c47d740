package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// A short run shows no progress, and a long one redraws it at a readable pace.
const quietFor, redrawEvery = 2 * time.Second, 100 * time.Millisecond

// progress keeps one line on a terminal up to date while a run lasts.
type progress struct {
	line    atomic.Pointer[string]
	stopped chan struct{}
	drawing sync.WaitGroup
}

// startProgress draws on standard error, if that is a terminal.
func startProgress() *progress {
	if isTerminal(os.Stderr) && !isDumb() {
		return newProgress(os.Stderr)
	}
	return newProgress(io.Discard)
}

func newProgress(screen io.Writer) *progress {
	p := &progress{stopped: make(chan struct{})}
	line := "listing packages"
	p.line.Store(&line)
	p.drawing.Go(func() { p.draw(screen) })
	return p
}

// of returns the function through which one of some jobs tells its progress.
func (p *progress) of(job, jobs int) func(done, total int) {
	return func(done, total int) {
		line := fmt.Sprintf("analysing packages: %d of %d", done, total)
		if jobs > 1 {
			line += fmt.Sprintf(", in module %d of %d", job+1, jobs)
		}
		p.line.Store(&line)
	}
}

// stop returns once the line is wiped.
func (p *progress) stop() {
	close(p.stopped)
	p.drawing.Wait()
}

func (p *progress) draw(screen io.Writer) {
	width := 0
	for wait := quietFor; ; wait = redrawEvery {
		select {
		case <-time.After(wait):
			line := *p.line.Load()
			width = max(width, len(line))
			_, _ = fmt.Fprintf(screen, "\r%-*s", width, line)
		case <-p.stopped:
			if width > 0 {
				_, _ = fmt.Fprintf(screen, "\r%*s\r", width, "")
			}
			return
		}
	}
}
