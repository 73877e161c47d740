package verify

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// A patchedFile relates the positions of a file before and after some edits.
type patchedFile struct {
	old, new *token.File
	hunks    []hunk
}

// A hunk is one edit, as the offsets of its text in the old file and in the new.
type hunk struct{ oldStart, oldEnd, newStart, newEnd int }

// patch returns the source of a file with some edits made. They must be in order.
func patch(old *token.File, source []byte, edits []analysis.TextEdit) (*patchedFile, []byte) {
	f := &patchedFile{old: old}
	var out []byte
	copied := 0
	for _, e := range edits {
		h := hunk{oldStart: old.Offset(e.Pos), oldEnd: old.Offset(e.End)}
		out = append(out, source[copied:h.oldStart]...)
		h.newStart = len(out)
		out = append(out, e.NewText...)
		h.newEnd, copied = len(out), h.oldEnd
		f.hunks = append(f.hunks, h)
	}
	return f, append(out, source[copied:]...)
}

// replaces reports whether the hunk has both old text and new. The two then start at one place,
// so that a loop stays the same loop when its header is rewritten, and a call when its parenthesis is.
func (h hunk) replaces() bool { return h.oldStart < h.oldEnd && h.newStart < h.newEnd }

// origin returns the old position for a new one, or NoPos within new text.
func (f *patchedFile) origin(pos token.Pos) token.Pos {
	offset := f.new.Offset(pos)
	for _, h := range slices.Backward(f.hunks) {
		switch {
		case offset >= h.newEnd:
			return f.old.Pos(h.oldEnd + offset - h.newEnd)
		case offset == h.newStart && h.replaces():
			return f.old.Pos(h.oldStart)
		case offset >= h.newStart:
			return token.NoPos
		}
	}
	return f.old.Pos(offset)
}

// removes reports whether an old position has no new one.
func (f *patchedFile) removes(pos token.Pos) bool {
	offset := f.old.Offset(pos)
	return slices.ContainsFunc(f.hunks, func(h hunk) bool {
		stays := offset == h.oldStart && h.replaces()
		return h.oldStart <= offset && offset < h.oldEnd && !stays
	})
}

// touches reports whether a declaration of the new file has an edit in it.
func (f *patchedFile) touches(decl ast.Decl) bool {
	start, end := f.new.Offset(decl.Pos()), f.new.Offset(decl.End())
	return slices.ContainsFunc(f.hunks, func(h hunk) bool { return h.newStart < end && start < h.newEnd })
}
