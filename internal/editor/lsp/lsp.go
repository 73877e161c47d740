// Package lsp has the parts of the Language Server Protocol that retrylint reads and writes.
package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
)

// A Position is a place between two characters. Both numbers count from 0, and the second is in units of an [Encoding].
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Before reports whether p comes before q.
func (p Position) Before(q Position) bool {
	return p.Line < q.Line || p.Line == q.Line && p.Character < q.Character
}

// A Range is the text from one position up to another.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Contains reports whether a position is in the range, or at either end.
func (r Range) Contains(p Position) bool { return !p.Before(r.Start) && !r.End.Before(p) }

// SharesLine reports whether two ranges have a line in common.
func (r Range) SharesLine(s Range) bool {
	return r.Start.Line <= s.End.Line && s.Start.Line <= r.End.Line
}

// A Location is a range of a file.
type Location struct {
	URI   URI   `json:"uri"`
	Range Range `json:"range"`
}

// A Severity ranks a diagnostic, or a message to the user.
type Severity int

// The severities. To a message, the last means that it is only for the log.
const (
	Error Severity = iota + 1
	Warning
	Information
	Hint
)

// A Diagnostic is a finding.
type Diagnostic struct {
	Range           Range           `json:"range"`
	Severity        Severity        `json:"severity"`
	Code            string          `json:"code"`
	CodeDescription CodeDescription `json:"codeDescription"`
	Source          string          `json:"source"`
	Message         string          `json:"message"`
	Related         []Related       `json:"relatedInformation,omitempty"`
}

// A CodeDescription links to the page of a rule.
type CodeDescription struct {
	Href string `json:"href"`
}

// Related is another place that has a part in a diagnostic.
type Related struct {
	Location Location `json:"location"`
	Message  string   `json:"message"`
}

// QuickFix is the kind of a code action that resolves a diagnostic.
const QuickFix = "quickfix"

// A CodeAction is an edit that the editor offers.
type CodeAction struct {
	Title       string        `json:"title"`
	Kind        string        `json:"kind"`
	Diagnostics []Diagnostic  `json:"diagnostics"`
	IsPreferred bool          `json:"isPreferred,omitempty"`
	Edit        WorkspaceEdit `json:"edit"`
}

// A WorkspaceEdit is some changes, which the editor makes in order.
type WorkspaceEdit struct {
	DocumentChanges []DocumentChange `json:"documentChanges"`
}

// A DocumentChange either creates or deletes a file, or edits a document.
type DocumentChange struct {
	Kind string `json:"kind,omitempty"` // "create" or "delete"
	URI  URI    `json:"uri,omitempty"`

	TextDocument *VersionedDocument `json:"textDocument,omitempty"`
	Edits        []TextEdit         `json:"edits,omitempty"`
}

// A VersionedDocument names a document. It has no version if it is not open.
type VersionedDocument struct {
	URI     URI  `json:"uri"`
	Version *int `json:"version"`
}

// A TextEdit replaces a range.
type TextEdit struct {
	Range   Range  `json:"range"`
	NewText string `json:"newText"`
}

// Markup is text to show, of the kind "markdown" or "plaintext".
type Markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// A URI names a document. One file has many spellings, so compare them by [URI.Path].
type URI string

// URIOf returns the URI of a file with an absolute name.
func URIOf(path string) URI {
	return URI((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String())
}

// Path returns the name of the file, or "" if the URI is not that of a file.
func (u URI) Path() string {
	parsed, err := url.Parse(string(u))
	if err != nil || parsed.Scheme != "file" || parsed.Path == "" {
		return ""
	}
	if drive := filepath.VolumeName(parsed.Path[1:]); drive != "" { // as in file:///c:/src
		return filepath.Clean(strings.ToUpper(drive) + parsed.Path[1+len(drive):])
	}
	return filepath.Clean(parsed.Path)
}
