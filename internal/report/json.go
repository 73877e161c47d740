package report

import (
	"encoding/json"

	"github.com/retrylint/retrylint/internal/driver/lint"
)

// The JSON of go/analysis, whose own types are internal.
type (
	// A jsonOutcome is what an analyzer made of a package: a list of diagnostics, or an error.
	jsonOutcome struct {
		diagnostics []jsonDiagnostic
		err         string
	}
	jsonDiagnostic struct {
		Category string        `json:"category,omitempty"`
		Level    string        `json:"level"` // our own addition
		Posn     string        `json:"posn"`
		End      string        `json:"end"`
		Message  string        `json:"message"`
		Fixes    []jsonFix     `json:"suggested_fixes,omitempty"`
		Related  []jsonRelated `json:"related,omitempty"`
	}
	jsonRelated struct {
		Posn    string `json:"posn"`
		End     string `json:"end"`
		Message string `json:"message"`
	}
	jsonFix struct {
		Message string     `json:"message"`
		Edits   []jsonEdit `json:"edits"`
	}
	jsonEdit struct {
		Filename string `json:"filename"`
		Start    int    `json:"start"`
		End      int    `json:"end"`
		New      string `json:"new"`
	}
)

func (o jsonOutcome) MarshalJSON() ([]byte, error) {
	if o.err != "" {
		return json.Marshal(map[string]string{"error": o.err})
	}
	return json.Marshal(o.diagnostics)
}

// JSON returns the findings by package and rule, as go vet -json does.
func (r Report) JSON() ([]byte, error) {
	tree := map[string]map[string]jsonOutcome{}
	of := func(pkg string) map[string]jsonOutcome {
		if tree[pkg] == nil {
			tree[pkg] = map[string]jsonOutcome{}
		}
		return tree[pkg]
	}
	for _, f := range r.Findings {
		byRule := of(f.Package.ID)
		byRule[f.Rule] = jsonOutcome{diagnostics: append(byRule[f.Rule].diagnostics, diagnosticOf(f))}
	}
	for _, p := range r.Problems {
		of(p.Package)["load"] = jsonOutcome{err: describe(p)}
	}
	out, err := json.MarshalIndent(tree, "", "\t")
	return append(out, '\n'), err
}

func diagnosticOf(f lint.Finding) jsonDiagnostic {
	d := jsonDiagnostic{
		Category: f.Category,
		Level:    f.Level.String(),
		Posn:     f.Position.String(),
		End:      f.End.String(),
		Message:  f.Text(),
	}
	for _, op := range f.Listed() {
		d.Related = append(d.Related, jsonRelated{op.Position.String(), op.End.String(), op.Name})
	}
	if f.Fix != nil {
		var edits []jsonEdit
		for _, e := range f.Fix.Edits {
			edits = append(edits, jsonEdit{e.File, e.Start, e.End, e.New})
		}
		d.Fixes = []jsonFix{{f.Fix.Message, edits}}
	}
	return d
}
