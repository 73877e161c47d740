package proxy

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/editor/analyst"
	"github.com/retrylint/retrylint/internal/editor/lsp"
)

const (
	// pause is how long after an edit the importers of its package are analysed. They must be loaded anew, which is too slow for each key.
	pause = 700 * time.Millisecond
	// poll is how often the settings, the baseline and go.mod are looked at.
	poll = time.Second
)

// A pkg is a package with an open file.
type pkg struct {
	dir    string
	due    time.Time      // when it is to be analysed; zero if it is up to date
	report analyst.Report // the latest
}

// schedule has a package analysed at some time, in place of any analysis that is under way.
func (p *proxy) schedule(pkg *pkg, due time.Time) {
	pkg.due = due
	if pkg == p.running {
		p.cancel()
	}
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// yield puts off the analysis that is under way, if it is not that of the package where the user is typing.
func (p *proxy) yield(dir string) {
	if p.running != nil && p.running.dir != dir {
		p.schedule(p.running, time.Now().Add(pause))
	}
}

// touch schedules the packages that depend on a file.
func (p *proxy) touch(path string) {
	dir := filepath.Dir(path)
	for _, pkg := range p.packages {
		if pkg.dir == dir {
			p.schedule(pkg, time.Now())
		} else if pkg.report.Dirs == nil || slices.Contains(pkg.report.Dirs, dir) {
			p.schedule(pkg, time.Now().Add(pause))
		}
	}
}

// work analyses packages as they become due, until the context is cancelled.
func (p *proxy) work(ctx context.Context, analyse Analyse) {
	polling := time.NewTicker(poll)
	defer polling.Stop()
	for ctx.Err() == nil {
		pkg, due := p.next()
		var ready <-chan time.Time
		if pkg != nil {
			ready = time.After(time.Until(due))
		}
		select {
		case <-ctx.Done():
		case <-p.wake:
		case <-polling.C:
			p.pollFiles()
		case <-ready:
			start := time.Now()
			p.analyse(ctx, pkg, analyse)
			if next, _ := p.next(); next == nil {
				p.say("window/logMessage", lsp.Hint, fmt.Sprintf("up to date; %s took %v", pkg.dir, time.Since(start).Round(time.Millisecond)))
			}
		}
	}
}

// next returns the package that is due first, or nil if all are up to date.
func (p *proxy) next() (first *pkg, due time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, pkg := range p.packages {
		if !pkg.due.IsZero() && (first == nil || pkg.due.Before(due)) {
			first, due = pkg, pkg.due
		}
	}
	return first, due
}

// pollFiles schedules the packages whose watched files have changed.
func (p *proxy) pollFiles() {
	p.mu.Lock()
	packages := slices.Collect(maps.Values(p.packages))
	p.mu.Unlock()
	for _, pkg := range packages {
		if pkg.report.Watched.Changed() { // only an analysis sets the field, and none is running
			p.mu.Lock()
			p.schedule(pkg, time.Now())
			p.mu.Unlock()
		}
	}
}

// analyse brings the diagnostics of a package up to date, unless an edit overtakes it.
func (p *proxy) analyse(ctx context.Context, pkg *pkg, analyse Analyse) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	req, open := p.begin(pkg, cancel)
	if !open {
		p.publishChanges(pkg.dir)
		return
	}
	analyse(ctx, req, func(rep analyst.Report) {
		if p.accept(ctx, pkg, rep) {
			p.publishChanges(pkg.dir)
			p.tell(rep.Trouble)
		}
	})
	p.mu.Lock()
	p.running = nil
	p.mu.Unlock()
}

// tell shows the user each trouble once.
func (p *proxy) tell(troubles []string) {
	for _, trouble := range troubles {
		if !p.told[trouble] {
			p.told[trouble] = true
			p.say("window/showMessage", lsp.Warning, trouble)
		}
	}
}

// begin returns the request for a package, and whether that still has an open file. If not, it forgets the package.
func (p *proxy) begin(pkg *pkg, cancel context.CancelFunc) (req analyst.Request, open bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	pkg.due = time.Time{}
	req = analyst.Request{Dir: pkg.dir, Overlay: map[string][]byte{}, Tags: p.tags, Encoding: p.encoding}
	for path, doc := range p.documents {
		req.Overlay[path] = []byte(doc.text)
		open = open || filepath.Dir(path) == pkg.dir
	}
	if open {
		p.running, p.cancel = pkg, cancel
	} else {
		delete(p.packages, pkg.dir)
	}
	return req, open
}

// accept takes in a report, and returns true, unless its analysis has been cancelled.
func (p *proxy) accept(ctx context.Context, pkg *pkg, rep analyst.Report) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if ctx.Err() != nil {
		return false
	}
	pkg.report = rep
	for path, doc := range p.documents {
		if filepath.Dir(path) == pkg.dir {
			doc.findings = rep.Findings[path]
		}
	}
	return true
}

// say shows the user a message, or logs it.
func (p *proxy) say(method string, severity lsp.Severity, text string) {
	p.send(message{Method: method, Params: encode(struct {
		Type    lsp.Severity `json:"type"`
		Message string       `json:"message"`
	}{severity, "retrylint: " + text})})
}
