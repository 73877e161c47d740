package fix

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns the plan as a patch, in which label names the files.
func (p *Plan) Diff(label func(file string) string) string {
	var patch strings.Builder
	for _, name := range p.Names() {
		patch.WriteString(diff(label(name), p.Files[name].Old, p.Files[name].New))
	}
	for _, moduleDir := range slices.Sorted(maps.Keys(p.Kits)) {
		for _, change := range p.Kits[moduleDir] {
			patch.WriteString(diff(label(change.Path), change.Old, change.New))
		}
	}
	return patch.String()
}

// diff returns the patch of one file. A side that is nil does not exist.
func diff(name string, before, after []byte) string {
	side := func(prefix string, content []byte) string {
		if content == nil {
			return "/dev/null"
		}
		return quoted(prefix + filepath.ToSlash(name))
	}
	edits := udiff.Lines(string(before), string(after))
	patch, _ := udiff.ToUnifiedDiff(side("a/", before), side("b/", after), string(before), edits, udiff.DefaultContextLines) // the edits are its own

	// udiff's count of the new file's lines misses those that join two edits of a hunk.
	gained := 0
	for _, hunk := range patch.Hunks {
		hunk.ToLine = hunk.FromLine + gained
		for _, line := range hunk.Lines {
			switch line.Kind {
			case udiff.Insert:
				gained++
			case udiff.Delete:
				gained--
			}
		}
	}
	return patch.String()
}

// quoted spells a file's name as git does, which is as in C if it has a control character, a quote or a backslash.
func quoted(name string) string {
	var text []byte
	for _, c := range []byte(name) {
		switch {
		case c == '"' || c == '\\':
			text = append(text, '\\', c)
		case c < ' ' || c == 0x7f:
			text = fmt.Appendf(text, `\%03o`, c)
		default:
			text = append(text, c)
		}
	}
	if len(text) == len(name) {
		return name
	}
	return `"` + string(text) + `"`
}
