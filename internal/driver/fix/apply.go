package fix

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/retrylint/retrylint/internal/driver/atomicfile"
	"github.com/retrylint/retrylint/internal/driver/kitcopy"
)

// Names returns the files of the plan, in order.
func (p *Plan) Names() []string { return slices.Sorted(maps.Keys(p.Files)) }

// Apply carries out the plan, and reports whether all of it was written.
// A file that is not written moves from Files to HeldBack.
//
// All files are first written aside, the helper comes before the files that import it, and the rest is renames.
// A journal lists those, so that [Resume] can finish them after a kill. A signal that can be put off is ignored.
func (p *Plan) Apply() (complete bool) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)

	planned, drafts := len(p.Files), map[string]atomicfile.Draft{}
	for name, file := range p.Files {
		draft, err := file.prepare(name)
		if err != nil {
			p.holdBack(name, err)
			continue
		}
		defer draft.Discard()
		drafts[name] = draft
	}
	for moduleDir, changes := range p.Kits {
		users := slices.DeleteFunc(p.Names(), func(name string) bool { return p.Files[name].kit != moduleDir })
		if len(changes) == 0 || len(users) == 0 {
			delete(p.Kits, moduleDir)
		} else if err := kitcopy.Apply(changes); err != nil {
			delete(p.Kits, moduleDir)
			for _, name := range users {
				p.holdBack(name, err)
			}
		}
	}
	if len(p.Files) > 1 {
		var entries []entry
		for name, file := range p.Files {
			entries = append(entries, entry{drafts[name], sha256.Sum256(file.Old)})
		}
		if err := writeJournal(p.journal, entries); err != nil {
			for _, name := range p.Names() {
				p.holdBack(name, err)
			}
		}
		defer func() { _ = os.Remove(p.journal) }() // one that stays lists no draft that exists
	}
	for _, name := range p.Names() {
		if _, wanted := p.Files[name]; !wanted {
			continue
		}
		if err := drafts[name].Commit(); err != nil {
			p.holdBack(name, err)
		}
	}
	return len(p.Files) == planned
}

func (f File) prepare(name string) (atomicfile.Draft, error) {
	now, err := os.ReadFile(name)
	if err != nil {
		return atomicfile.Draft{}, err
	}
	if !bytes.Equal(now, f.Old) {
		return atomicfile.Draft{}, errors.New(filepath.Base(name) + " has changed since it was read; run again")
	}
	atomicfile.Sweep(name)
	return atomicfile.Prepare(name, f.New)
}

// holdBack withdraws a file, and the rest of its package, whose edits were checked together with it.
func (p *Plan) holdBack(name string, reason error) {
	for other := range p.Files {
		if filepath.Dir(other) == filepath.Dir(name) {
			p.HeldBack[other] = reason
			delete(p.Files, other)
		}
	}
}
