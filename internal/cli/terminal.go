package cli

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// terminalWidth returns the number of columns, or 0 if f is no terminal.
func terminalWidth(f *os.File) int {
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil {
		return 0
	}
	return width
}

func isDumb() bool { return os.Getenv("TERM") == "dumb" }

func wantsColour() bool { return os.Getenv("NO_COLOR") == "" && !isDumb() }

// A short run shows no progress, and a long one redraws it at a readable pace.
const quietFor, redrawEvery = 2 * time.Second, 100 * time.Millisecond

// progress keeps one line on a terminal up to date while a run lasts.
type progress struct {
	line    atomic.Pointer[string]
	stopped chan struct{}
	drawing sync.WaitGroup
}

func startProgress() *progress {
	p := &progress{stopped: make(chan struct{})}
	line := "listing packages"
	p.line.Store(&line)
	if isTerminal(os.Stderr) && !isDumb() {
		p.drawing.Go(p.draw)
	}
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

func (p *progress) draw() {
	width := 0
	for wait := quietFor; ; wait = redrawEvery {
		select {
		case <-time.After(wait):
			line := *p.line.Load()
			width = max(width, len(line))
			fmt.Fprintf(os.Stderr, "\r%-*s", width, line)
		case <-p.stopped:
			if width > 0 {
				fmt.Fprintf(os.Stderr, "\r%*s\r", width, "")
			}
			return
		}
	}
}
