package analyst

import (
	"context"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/baseline"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/editor/lsp"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/report/why"
	"github.com/retrylint/retrylint/internal/rule"
)

// Source marks the diagnostics of retrylint.
const Source = "retrylint"

// unexplained stands for an explanation until that is ready.
const unexplained = "The trials are still running. Ask again in a moment.\n"

// A Finding is a diagnostic with all that the editor may ask about it, so that no reply has to wait for the analysis.
type Finding struct {
	Diagnostic lsp.Diagnostic
	Why        string // what retrylint why says of its line
	Actions    []Action
}

var severities = map[level.Level]lsp.Severity{level.Error: lsp.Error, level.Warning: lsp.Warning, level.Note: lsp.Information}

// A presenter puts the findings of a run in the editor's terms.
type presenter struct {
	Request
	run    *lint.Result
	ownKit bool // fixes import a copy of retrykit

	findings []lint.Finding // those in open files that the baseline does not accept
	shown    []Finding      // for each of those
}

func (s *session) present(req Request, run *lint.Result, accepted baseline.Baseline) *presenter {
	p := &presenter{Request: req, run: run, ownKit: s.choice.Helper == ""}
	held, _ := baseline.Accept(run, accepted, nil)
	for _, f := range held.Rest(run) {
		if _, open := req.Overlay[f.Place.File]; open {
			p.findings, p.shown = append(p.findings, f), append(p.shown, p.finding(f))
		}
	}
	return p
}

func isAboutComment(f lint.Finding) bool {
	return f.Rule == "directive" || f.Category == rule.UnusedIgnore
}

func (p *presenter) finding(f lint.Finding) Finding {
	d := lsp.Diagnostic{Range: p.span(f.Place), Severity: severities[f.Level], Code: f.Rule, Source: Source, Message: f.Text()}
	for _, op := range f.Listed() {
		d.Related = append(d.Related, lsp.Related{Location: lsp.Location{URI: lsp.URIOf(op.Place.File), Range: p.span(op.Place)}, Message: op.Name})
	}
	if isAboutComment(f) {
		d.CodeDescription.Href = rule.IgnoreDocs
		return Finding{Diagnostic: d, Actions: p.fixes(f)}
	}
	d.CodeDescription.Href = rule.Docs + "rules/" + f.Rule + ".md"
	return Finding{Diagnostic: d, Why: unexplained, Actions: append(p.fixes(f), p.ignore(f))}
}

func (p *presenter) span(place lint.Place) lsp.Range {
	position := func(at lint.Point) lsp.Position {
		return lsp.Position{Line: at.Line - 1, Character: p.Encoding.Width(strings.TrimPrefix(at.Prefix(), "\uFEFF"))}
	}
	return lsp.Range{Start: position(place.Point), End: position(place.End)}
}

// explain fills in the explanations, and reports whether it got through before the context was cancelled.
func (p *presenter) explain(ctx context.Context) bool {
	for i, f := range p.findings {
		if !isAboutComment(f) && ctx.Err() == nil {
			p.shown[i].Why = p.why(f)
		}
	}
	return ctx.Err() == nil
}

func (p *presenter) why(f lint.Finding) string {
	for _, pkg := range p.run.Packages {
		for _, file := range pkg.Syntax {
			if pkg.Fset.Position(file.Package).Filename != f.Place.File {
				continue
			}
			if line, err := why.LineOf(pkg, file, f.Position.Line); err == nil {
				return why.Explain(p.run, line)
			}
		}
	}
	return ""
}
