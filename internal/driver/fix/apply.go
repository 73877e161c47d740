package fix

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retrylint/retrylint/internal/driver/atomicfile"
	"github.com/retrylint/retrylint/internal/driver/kitcopy"
)

// Names returns the files of the plan, in order.
func (p *Plan) Names() []string { return slices.Sorted(maps.Keys(p.Files)) }

// Apply carries out the plan, and reports whether all of it was written.
// A file that is not written moves from Files to HeldBack.
func (p *Plan) Apply() (complete bool) {
	planned := len(p.Files)
	for name, file := range p.Files {
		if err := file.checkUnchanged(name); err != nil {
			// The edits were checked together, so the rest of the package waits too.
			p.holdBack(err, func(other string, _ File) bool { return filepath.Dir(other) == filepath.Dir(name) })
		}
	}
	for moduleDir, changes := range p.Kits {
		needsKit := func(_ string, file File) bool { return file.kit == moduleDir }
		if len(changes) == 0 || !p.has(needsKit) {
			delete(p.Kits, moduleDir)
		} else if err := kitcopy.Apply(changes); err != nil {
			delete(p.Kits, moduleDir)
			p.holdBack(err, needsKit)
		}
	}
	for name, file := range p.Files {
		if err := atomicfile.Write(name, file.New); err != nil {
			p.holdBack(err, func(other string, _ File) bool { return other == name })
		}
	}
	return len(p.Files) == planned
}

func (f File) checkUnchanged(name string) error {
	now, err := os.ReadFile(name)
	if err == nil && !bytes.Equal(now, f.Old) {
		return errors.New(filepath.Base(name) + " has changed since it was read; run again")
	}
	return err
}

func (p *Plan) has(matches func(string, File) bool) bool {
	for name, file := range p.Files {
		if matches(name, file) {
			return true
		}
	}
	return false
}

func (p *Plan) holdBack(reason error, matches func(string, File) bool) {
	for name, file := range p.Files {
		if matches(name, file) {
			p.HeldBack[name] = reason
			delete(p.Files, name)
		}
	}
}

// Diff returns the plan as a patch, in which label names the files.
func (p *Plan) Diff(label func(file string) string) string {
	var patch strings.Builder
	add := func(name string, before, after []byte) {
		side := func(prefix string, content []byte) string {
			if content == nil {
				return "/dev/null"
			}
			return prefix + filepath.ToSlash(label(name))
		}
		patch.WriteString(udiff.Unified(side("a/", before), side("b/", after), string(before), string(after)))
	}
	for _, name := range p.Names() {
		add(name, p.Files[name].Old, p.Files[name].New)
	}
	for _, moduleDir := range slices.Sorted(maps.Keys(p.Kits)) {
		for _, change := range p.Kits[moduleDir] {
			add(change.Path, change.Old, change.New)
		}
	}
	return patch.String()
}
