package analyst

import (
	"crypto/sha256"
	"go/scanner"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/fix"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/editor/lsp"
	"github.com/retrylint/retrylint/internal/finding/ignore"
)

// An Action is an edit that resolves a finding.
type Action struct {
	Title   string
	Safe    bool // it is a fix that the command would make unasked
	Changes []Change
}

// A Change is what an action does to one file.
type Change struct {
	File           string
	Base           [sha256.Size]byte // the hash of the text that it is made for
	Edits          []lsp.TextEdit
	Create, Delete bool
}

// Fits reports whether the change is made for a text. That of a missing file is empty.
func (c Change) Fits(text string) bool { return c.Base == sha256.Sum256([]byte(text)) }

// change returns the change from one content of a file to another. A missing file has nil.
func (p *presenter) change(file string, before, after []byte) Change {
	text := func(content []byte) string {
		if p.Overlay[file] != nil {
			return string(content)
		}
		return lsp.AsShown(content)
	}
	c := Change{File: file, Base: sha256.Sum256([]byte(text(before))), Create: before == nil, Delete: after == nil}
	if !c.Delete {
		c.Edits = p.Encoding.Diff(text(before), text(after))
	}
	return c
}

// fixes returns the fix of a finding, if it has one, with the files that the copy of retrykit lacks for it.
func (p *presenter) fixes(f lint.Finding) []Action {
	if !f.Fixable() {
		return nil
	}
	plan, err := fix.Single(fix.Project{OwnKit: p.ownKit, Unsaved: p.Overlay}, p.run, f)
	if err != nil {
		return nil // as when the user has a package of their own where the copy belongs; retrylint -fix says so
	}
	a := Action{Title: f.Fix.Message, Safe: !f.HasUnsafeFix}
	for _, module := range slices.Sorted(maps.Keys(plan.Kits)) {
		for _, c := range plan.Kits[module] {
			a.Changes = append(a.Changes, p.change(c.Path, c.Old, c.New))
		}
	}
	for _, name := range plan.Names() {
		a.Changes = append(a.Changes, p.change(name, plan.Files[name].Old, plan.Files[name].New))
	}
	return []Action{a}
}

// ignore returns the action that writes an ignore comment above a finding. A comment without a reason would not count.
func (p *presenter) ignore(f lint.Finding) Action {
	source := p.run.Sources[f.Place.File]
	text := string(source)
	at := lineAbove(source, p.Encoding.Offset(text, lsp.Position{Line: f.Place.Line - 1}))
	line, _, _ := strings.Cut(text[at:], "\n")
	comment := line[:len(line)-len(strings.TrimLeft(line, " \t"))] + "//retrylint:" + ignore.Line + " " + f.Rule + " TODO: say why this is safe"
	if strings.Contains(text, "\r\n") {
		comment += "\r"
	}
	edited := text[:at] + comment + "\n" + text[at:]
	return Action{Title: "Ignore " + f.Rule + " here", Changes: []Change{p.change(f.Place.File, source, []byte(edited))}}
}

// lineAbove returns the nearest start of a line, from the given one upward, that is not inside a raw string or a comment.
func lineAbove(source []byte, start int) int {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, source, nil, scanner.ScanComments)
	free, busyThrough := 1, 0 // line numbers
	for {
		pos, tok, literal := s.Scan()
		line := file.PositionFor(pos, false).Line
		if line > busyThrough {
			free = line
		}
		if tok == token.EOF || file.Offset(pos) >= start {
			return min(start, file.Offset(file.LineStart(free)))
		}
		if tok == token.STRING || tok == token.COMMENT {
			busyThrough = line + strings.Count(literal, "\n")
		}
	}
}
