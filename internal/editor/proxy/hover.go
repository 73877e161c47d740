package proxy

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/editor/lsp"
)

type hover struct {
	Contents lsp.Markup `json:"contents"`
	Range    *lsp.Range `json:"range,omitempty"`
}

// addWhy returns the amendment that explains the findings at the position of a hover, below what gopls says.
func (p *proxy) addWhy(params json.RawMessage) amendment {
	req := decode[struct {
		TextDocument struct{ URI lsp.URI }
		Position     lsp.Position
	}](params)
	return func(result json.RawMessage) json.RawMessage {
		var texts []string
		for _, f := range p.findings(req.TextDocument.URI) {
			if f.Why != "" && f.Diagnostic.Range.Contains(req.Position) && !slices.Contains(texts, f.Why) {
				texts = append(texts, f.Why)
			}
		}
		if len(texts) == 0 {
			return nil
		}
		h := decode[hover](result)
		if h.Contents.Kind == "" {
			h.Contents.Kind = p.markup
		}
		why := "retrylint why:\n\n" + strings.Join(texts, "\n")
		if h.Contents.Kind == "markdown" {
			why = fenced(why)
		}
		if h.Contents.Value != "" {
			why = h.Contents.Value + "\n\n" + why
		}
		h.Contents.Value = why
		return encode(h)
	}
}

// fenced returns some lines as a block of Markdown that nothing in them can end.
func fenced(lines string) string {
	fence := "```"
	for strings.Contains(lines, fence) {
		fence += "`"
	}
	return fence + "text\n" + lines + fence
}
