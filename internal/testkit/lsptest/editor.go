// Package lsptest plays the editor to a language server, for tests. It counts characters in its own way, to check the server's.
package lsptest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/editor/lsp"
)

// An Editor has files of a directory open, and names them from there.
type Editor struct {
	connection
	Settings json.RawMessage // what it answers when gopls asks for its settings
	Alerts   []string        // the warnings and errors that the server has shown the user

	server      *exec.Cmd
	dir         string
	buffers     map[string]string
	versions    map[string]int
	diagnostics map[string][]lsp.Diagnostic // by path
	tasks       map[string]string           // the titles of the server's tasks, by token
	finished    map[string]int              // how many have ended and not been awaited, by title
}

// UpToDate is the task of retrylint gopls that ends once all open packages are analysed.
const UpToDate = "retrylint: up to date"

// Start starts a server in its directory.
func Start(t testing.TB, server *exec.Cmd) *Editor {
	in, err := server.StdinPipe()
	require.NoError(t, err)
	out, err := server.StdoutPipe()
	require.NoError(t, err)
	server.Stderr = os.Stderr
	require.NoError(t, server.Start())
	e := New(t, server.Dir, Stream(out, in))
	e.server = server
	return e
}

// Quit shuts down the server that [Start] has started.
func (e *Editor) Quit() {
	e.Call("shutdown", Null)
	e.Notify("exit", Null)
	require.NoError(e.t, e.server.Wait())
}

// New returns an editor on a stream. Its server has yet to be initialized.
func New(t testing.TB, dir string, stream jsonrpc2.ObjectStream) *Editor {
	e := &Editor{
		Settings: Null, dir: dir, buffers: map[string]string{}, versions: map[string]int{},
		diagnostics: map[string][]lsp.Diagnostic{}, tasks: map[string]string{}, finished: map[string]int{},
	}
	e.connection = connection{t: t, stream: stream, handle: e.handle}
	return e
}

// Initialize greets the server. With verboseWorkDoneProgress, gopls ends a task once it has published all the diagnostics of a change.
func (e *Editor) Initialize() {
	e.Call("initialize", fmt.Appendf(nil, `{
		"rootUri": %q,
		"capabilities": {
			"window": {"workDoneProgress": true},
			"workspace": {"configuration": true},
			"textDocument": {"hover": {"contentFormat": ["markdown"]}}
		},
		"initializationOptions": {"verboseWorkDoneProgress": true, "diagnosticsDelay": "0s"}
	}`, e.URI(".")))
	e.Notify("initialized", []byte("{}"))
}

func (e *Editor) handle(m Message) json.RawMessage {
	type text struct {
		Type    lsp.Severity
		Message string
	}
	switch m.Method {
	case "workspace/configuration":
		return Encode(e.t, []json.RawMessage{e.Settings})
	case "textDocument/publishDiagnostics":
		p := Decode[struct {
			URI         lsp.URI
			Diagnostics []lsp.Diagnostic
		}](e.t, m.Params)
		require.NotNil(e.t, p.Diagnostics)
		e.diagnostics[p.URI.Path()] = p.Diagnostics
	case "window/showMessage":
		if p := Decode[text](e.t, m.Params); p.Type <= lsp.Warning {
			e.Alerts = append(e.Alerts, p.Message)
		}
	case "window/logMessage":
		if strings.HasPrefix(Decode[text](e.t, m.Params).Message, UpToDate) {
			e.finished[UpToDate]++
		}
	case "$/progress":
		switch p := Decode[struct {
			Token string
			Value struct{ Kind, Title string }
		}](e.t, m.Params); p.Value.Kind {
		case "begin":
			e.tasks[p.Token] = p.Value.Title
		case "end":
			e.finished[e.tasks[p.Token]]++
		}
	}
	return Null
}

// Finish waits for the end of one task with each title.
func (e *Editor) Finish(tasks ...string) {
	for _, task := range tasks {
		e.Await(func() bool { return e.finished[task] > 0 })
		e.finished[task]--
	}
}

func (e *Editor) path(name string) string { return filepath.Join(e.dir, name) }

// URI returns that of a file.
func (e *Editor) URI(name string) lsp.URI { return lsp.URIOf(e.path(name)) }

// Text returns the text of a file, as it is in the editor or else on disk.
func (e *Editor) Text(name string) string {
	if text, open := e.buffers[name]; open {
		return text
	}
	data, err := os.ReadFile(e.path(name))
	require.NoError(e.t, err)
	return strings.TrimPrefix(string(data), "\uFEFF")
}

// Open opens a file.
func (e *Editor) Open(name string) {
	e.buffers[name] = e.Text(name)
	e.Notify("textDocument/didOpen", fmt.Appendf(nil,
		`{"textDocument": {"uri": %q, "languageId": "go", "version": %d, "text": %s}}`, e.URI(name), e.versions[name], Encode(e.t, e.Text(name))))
}

// Close closes a file without saving it.
func (e *Editor) Close(name string) {
	delete(e.buffers, name)
	e.Notify("textDocument/didClose", fmt.Appendf(nil, `{"textDocument": {"uri": %q}}`, e.URI(name)))
}

// SaveAll writes the open files.
func (e *Editor) SaveAll() {
	for name, text := range e.buffers {
		require.NoError(e.t, os.WriteFile(e.path(name), []byte(text), 0o644))
	}
}

// Find returns the range of the first occurrence of a text in a file.
func (e *Editor) Find(name, text string) lsp.Range {
	before, _, found := strings.Cut(e.Text(name), text)
	require.True(e.t, found, "%s has no %q", name, text)
	return lsp.Range{Start: endOf(before), End: endOf(before + text)}
}

// Replace replaces the first occurrence of a text in an open file.
func (e *Editor) Replace(name, old, replacement string) {
	e.edit(name, []lsp.TextEdit{{Range: e.Find(name, old), NewText: replacement}})
}

// edit makes some edits, whose ranges all refer to the present text. It tells the server if the file is open, and else saves it.
func (e *Editor) edit(name string, edits []lsp.TextEdit) {
	type change struct {
		Range lsp.Range `json:"range"`
		Text  string    `json:"text"`
	}
	var changes []change
	text := e.Text(name)
	edits = slices.SortedStableFunc(slices.Values(edits), func(a, b lsp.TextEdit) int {
		return cmp.Compare(Offset(text, a.Range.Start), Offset(text, b.Range.Start))
	})
	for _, edit := range slices.Backward(edits) {
		text = text[:Offset(text, edit.Range.Start)] + edit.NewText + text[Offset(text, edit.Range.End):]
		changes = append(changes, change{edit.Range, edit.NewText})
	}
	if _, open := e.buffers[name]; !open {
		require.NoError(e.t, os.WriteFile(e.path(name), []byte(text), 0o644))
		e.Notify("workspace/didChangeWatchedFiles", fmt.Appendf(nil, `{"changes": [{"uri": %q, "type": 1}]}`, e.URI(name)))
		return
	}
	e.buffers[name] = text
	e.versions[name]++
	e.Notify("textDocument/didChange", fmt.Appendf(nil,
		`{"textDocument": {"uri": %q, "version": %d}, "contentChanges": %s}`, e.URI(name), e.versions[name], Encode(e.t, changes)))
}

// Shown returns the diagnostics that were last published for a file.
func (e *Editor) Shown(name string) []lsp.Diagnostic { return e.diagnostics[e.path(name)] }

// QuickFixes returns the code actions that resolve a diagnostic.
func (e *Editor) QuickFixes(name string, d lsp.Diagnostic) []lsp.CodeAction {
	actions := Decode[[]lsp.CodeAction](e.t, e.Call("textDocument/codeAction", fmt.Appendf(nil,
		`{"textDocument": {"uri": %q}, "range": %s, "context": {"only": ["quickfix"], "diagnostics": [%s]}}`,
		e.URI(name), Encode(e.t, d.Range), Encode(e.t, d))))
	same := func(other lsp.Diagnostic) bool { return other.Range == d.Range && other.Message == d.Message }
	return slices.DeleteFunc(actions, func(a lsp.CodeAction) bool { return !slices.ContainsFunc(a.Diagnostics, same) })
}

// Apply makes the changes of an action.
func (e *Editor) Apply(action lsp.CodeAction) {
	require.NotEmpty(e.t, action.Edit.DocumentChanges)
	for _, change := range action.Edit.DocumentChanges {
		switch path := change.URI.Path(); change.Kind {
		case "create":
			require.NoFileExists(e.t, path)
			require.NoError(e.t, os.MkdirAll(filepath.Dir(path), 0o755))
			require.NoError(e.t, os.WriteFile(path, nil, 0o644))
		case "delete":
			require.NoError(e.t, os.Remove(path))
		default:
			name, err := filepath.Rel(e.dir, change.TextDocument.URI.Path())
			require.NoError(e.t, err)
			name = filepath.ToSlash(name)
			if version := change.TextDocument.Version; version != nil {
				require.Equal(e.t, e.versions[name], *version, "the version of %s", name)
			}
			e.edit(name, change.Edits)
		}
	}
}

// At sends a request about the start of the first occurrence of a text in a file.
func (e *Editor) At(method, name, text string) json.RawMessage {
	return e.Call(method, fmt.Appendf(nil, `{"textDocument": {"uri": %q}, "position": %s}`, e.URI(name), Encode(e.t, e.Find(name, text).Start)))
}

// Hover returns what the server says of the first occurrence of a text in a file.
func (e *Editor) Hover(name, text string) string {
	return Decode[struct{ Contents lsp.Markup }](e.t, e.At("textDocument/hover", name, text)).Contents.Value
}

// Offset returns how many bytes of a text stand before a position.
func Offset(text string, p lsp.Position) int {
	lines := strings.SplitAfter(text, "\n")
	before := utf16.Decode(utf16.Encode([]rune(lines[p.Line]))[:p.Character])
	return len(strings.Join(lines[:p.Line], "")) + len(string(before))
}

func endOf(text string) lsp.Position {
	lines := strings.Split(text, "\n")
	return lsp.Position{Line: len(lines) - 1, Character: len(utf16.Encode([]rune(lines[len(lines)-1])))}
}
