package verify

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// To compile a package and to start a machine for it costs more than to run one retry. So fixes
// that cannot affect each other are applied together, once, and each is then checked on its own.

// A batch is some drafts that edit different functions, none of which is on the way to another's operation.
type batch struct {
	drafts  []edit.Draft
	edited  map[ast.Decl]bool
	reached map[ast.Decl]bool

	patched *patched // nil until it is needed, and if the drafts do not compile together
	tried   bool
}

// Expect tells the checker of drafts that it is about to be asked about, at most one for each fault.
func (c *Checker) Expect(drafts []edit.Draft) {
	var batches []*batch
	for _, d := range drafts {
		edited, reached, local := c.extentOf(d)
		if !local {
			continue
		}
		i := slices.IndexFunc(batches, func(b *batch) bool { return b.admits(edited, reached) })
		if i < 0 {
			i, batches = len(batches), append(batches, &batch{edited: map[ast.Decl]bool{}, reached: map[ast.Decl]bool{}})
		}
		batches[i].add(d, edited, reached)
		c.batches[d.Fault] = batches[i]
	}
}

// extentOf returns the functions that a draft edits, and those on the way to its operation and its waits.
// It reports whether the first are among the second. An edit elsewhere, as of a shared client, might mend other faults too.
func (c *Checker) extentOf(d edit.Draft) (edited, reached []ast.Decl, local bool) {
	f := d.Fault
	if f.Use == nil {
		return nil, nil, false
	}
	ends := []*engine.Site{f.At, f.Op.Site}
	for _, w := range f.Waits {
		ends = append(ends, w.Site, w.Set)
	}
	for _, end := range ends {
		for site := range end.Stack() {
			if decl := c.declAt(c.model.PosOf(site)); decl != nil {
				reached = append(reached, decl)
			}
		}
	}
	for _, e := range d.Edits {
		decl := c.declAt(e.Pos)
		general, isGeneral := decl.(*ast.GenDecl)
		switch {
		case decl == nil, isGeneral && general.Tok == token.IMPORT, decl.Pos() == e.Pos && e.Pos == e.End:
			// It adds an import or a declaration, which nothing uses so far.
		case isGeneral, !slices.Contains(reached, decl):
			return nil, nil, false
		default:
			edited = append(edited, decl)
		}
	}
	return edited, reached, true
}

func (c *Checker) declAt(pos token.Pos) ast.Decl {
	if file := c.compiler.fileAt(pos); file != nil {
		return syntax.DeclAt(file, pos)
	}
	return nil
}

func (b *batch) admits(edited, reached []ast.Decl) bool {
	return !slices.ContainsFunc(edited, func(decl ast.Decl) bool { return b.reached[decl] }) &&
		!slices.ContainsFunc(reached, func(decl ast.Decl) bool { return b.edited[decl] })
}

func (b *batch) add(d edit.Draft, edited, reached []ast.Decl) {
	b.drafts = append(b.drafts, d)
	for _, decl := range edited {
		b.edited[decl] = true
	}
	for _, decl := range reached {
		b.reached[decl] = true
	}
}

// apply returns the package with a draft applied, along with the rest of its batch if it was expected.
func (c *Checker) apply(d edit.Draft) (*patched, error) {
	if b := c.batches[d.Fault]; b != nil && b.holds(d) {
		if p := c.applyBatch(b); p != nil {
			return p, nil
		}
	}
	// The findings of one client all have the same fix.
	if c.last == nil || !slices.EqualFunc(c.last.edits, d.Edits, sameEdit) {
		p, err := c.compiler.apply(d.Edits, d.Kit)
		if err != nil {
			return nil, err
		}
		c.last = p
	}
	return c.last, nil
}

func (b *batch) holds(d edit.Draft) bool {
	return slices.ContainsFunc(b.drafts, func(x edit.Draft) bool { return x.Fault == d.Fault && slices.EqualFunc(x.Edits, d.Edits, sameEdit) })
}

func (c *Checker) applyBatch(b *batch) *patched {
	if b.tried {
		return b.patched
	}
	b.tried = true
	var edits []analysis.TextEdit
	var faults []*finding.Fault
	kit := ""
	for _, d := range b.drafts {
		edits, faults, kit = append(edits, d.Edits...), append(faults, d.Fault), cmp.Or(kit, d.Kit)
	}
	edits, disjoint := merge(edits)
	if !disjoint {
		return nil
	}
	b.patched, _ = c.compiler.apply(edits, kit) // on an error, each draft is tried alone and gets its own
	if b.patched != nil {
		b.patched.survey(faults)
	}
	return b.patched
}

// merge puts the edits of several drafts in order, with one copy of each, and reports whether they are disjoint.
func merge(all []analysis.TextEdit) (edits []analysis.TextEdit, disjoint bool) {
	slices.SortStableFunc(all, func(a, b analysis.TextEdit) int { return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.End, b.End)) })
	start := 0 // of the edits at the present position
	for _, e := range all {
		if len(edits) > 0 && edits[len(edits)-1].Pos != e.Pos {
			start = len(edits)
		}
		switch {
		case slices.ContainsFunc(edits[start:], func(x analysis.TextEdit) bool { return sameEdit(x, e) }):
		case len(edits) > 0 && e.Pos < edits[len(edits)-1].End:
			return nil, false
		default:
			edits = append(edits, e)
		}
	}
	return edits, true
}

func sameEdit(a, b analysis.TextEdit) bool {
	return a.Pos == b.Pos && a.End == b.End && string(a.NewText) == string(b.NewText)
}
