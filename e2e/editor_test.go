//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/stretchr/testify/require"
)

// The parts of LSP that the editor uses.
type (
	point struct {
		Line      int `json:"line"`
		Character int `json:"character"` // in UTF-16 units
	}
	span struct {
		Start point `json:"start"`
		End   point `json:"end"`
	}
	diagnostic struct {
		Range           span   `json:"range"`
		Severity        int    `json:"severity"`
		Source          string `json:"source"`
		Message         string `json:"message"`
		CodeDescription struct {
			Href string `json:"href"`
		} `json:"codeDescription"`
	}
	textEdit struct {
		Range   span
		NewText string
	}
	codeAction struct {
		Diagnostics []diagnostic
		Edit        struct{ DocumentChanges []documentChange }
	}
	documentChange struct {
		TextDocument struct{ URI string }
		Edits        []textEdit
	}
)

const severityError = 1

// An editor has files of the shop open in gopls, and saves each change at once.
type editor struct {
	*connection
	shop        *shop
	version     int
	diagnostics map[string][]diagnostic // by URI
	tasks       map[string]string       // the titles of gopls's tasks, by token
	finished    map[string]int          // how many have ended and not been awaited, by title
}

func newEditor(s *shop) *editor {
	e := &editor{shop: s, diagnostics: map[string][]diagnostic{}, tasks: map[string]string{}, finished: map[string]int{}}
	server := s.Command("serve")
	server.Path = goplsPath(s.t)
	e.connection = connect(s.t, server, e.handle)
	// With verboseWorkDoneProgress, gopls says when it has published all the diagnostics of a change.
	e.call("initialize", fmt.Appendf(nil, `{
		"rootUri": %q,
		"capabilities": {"window": {"workDoneProgress": true}},
		"initializationOptions": {"verboseWorkDoneProgress": true, "diagnosticsDelay": "0s"}
	}`, e.uri(".")))
	e.notify("initialized", []byte("{}"))
	e.await("diagnosing initial workspace load")
	return e
}

func (e *editor) handle(method string, params json.RawMessage) {
	switch method {
	case "textDocument/publishDiagnostics":
		p := decode[struct {
			URI         string
			Diagnostics []diagnostic
		}](e.t, params)
		e.diagnostics[p.URI] = p.Diagnostics
	case "$/progress":
		switch p := decode[struct {
			Token string
			Value struct{ Kind, Title string }
		}](e.t, params); p.Value.Kind {
		case "begin":
			e.tasks[p.Token] = p.Value.Title
		case "end":
			e.finished[e.tasks[p.Token]]++
		}
	}
}

func (e *editor) await(task string) {
	for e.finished[task] == 0 {
		e.receive()
	}
	e.finished[task]--
}

func (e *editor) uri(name string) string { return fileURL(e.shop.Path(name)) }

func (e *editor) open(name string) {
	e.notify("textDocument/didOpen", fmt.Appendf(nil,
		`{"textDocument": {"uri": %q, "languageId": "go", "version": 0, "text": %s}}`,
		e.uri(name), encode(e.t, e.shop.Read(name))))
	e.await("diagnosing opened files")
}

// shown returns what gopls last published for a file.
func (e *editor) shown(name string) []diagnostic { return e.diagnostics[e.uri(name)] }

// quickFixes returns the code actions that resolve a diagnostic.
func (e *editor) quickFixes(name string, d diagnostic) []codeAction {
	actions := decode[[]codeAction](e.t, e.call("textDocument/codeAction", fmt.Appendf(nil,
		`{"textDocument": {"uri": %q}, "range": %s, "context": {"only": ["quickfix"], "diagnostics": [%s]}}`,
		e.uri(name), encode(e.t, d.Range), encode(e.t, d))))
	return slices.DeleteFunc(actions, func(a codeAction) bool { return !slices.Contains(a.Diagnostics, d) })
}

// apply makes the edits of an action, which must all be in the named file.
func (e *editor) apply(name string, action codeAction) {
	var edits []textEdit
	for _, change := range action.Edit.DocumentChanges {
		require.Equal(e.t, e.uri(name), change.TextDocument.URI)
		edits = append(edits, change.Edits...)
	}
	require.NotEmpty(e.t, edits)

	old := e.shop.Read(name)
	slices.SortStableFunc(edits, func(a, b textEdit) int {
		return cmp.Compare(a.Range.Start.offset(old), b.Range.Start.offset(old))
	})
	text := old
	for _, edit := range slices.Backward(edits) {
		text = text[:edit.Range.Start.offset(old)] + edit.NewText + text[edit.Range.End.offset(old):]
	}
	e.shop.Write(name, text)

	e.version++
	e.notify("textDocument/didChange", fmt.Appendf(nil,
		`{"textDocument": {"uri": %q, "version": %d}, "contentChanges": [{"text": %s}]}`,
		e.uri(name), e.version, encode(e.t, text)))
	e.await("diagnosing changed files")
}

// offset returns how many bytes of a text stand before the point.
func (p point) offset(text string) int {
	lines := strings.SplitAfter(text, "\n")
	before := utf16.Decode(utf16.Encode([]rune(lines[p.Line]))[:p.Character])
	return len(strings.Join(lines[:p.Line], "")) + len(string(before))
}

// column returns the point's column as Go counts it: in bytes, from 1.
func (p point) column(text string) int {
	return p.offset(text) - point{Line: p.Line}.offset(text) + 1
}
