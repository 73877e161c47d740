package baseline

import (
	"path/filepath"

	"github.com/retrylint/retrylint/internal/driver/lint"
)

// An Entry describes a finding by its code. It holds no line number, layout, directory or
// message, which all change while the fault stays the same.
type Entry struct {
	Package string `json:"package"` // the import path
	File    string `json:"file"`    // the base name
	In      string `json:"in"`      // the enclosing declaration
	Rule    string `json:"rule"`
	Code    string `json:"code"`   // the call, or the head of the statement
	Before  string `json:"before"` // a hash of the preceding tokens, to tell twins apart
	After   string `json:"after"`  // and of the following ones
}

func entryOf(f lint.Finding) Entry {
	p := f.Place
	return Entry{f.Package.PkgPath, filepath.Base(p.File), p.In, f.Rule, p.Code, p.Before, p.After}
}
