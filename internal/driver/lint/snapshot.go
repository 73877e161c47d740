package lint

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A snapshot describes each Go file of the user's packages, as far as a [Session] relies on its staying the same.
type snapshot map[string]fileState

// A fileState has the text that must stay the same or, to spare reading the file, its size and time.
type fileState struct {
	text           string
	size, modified int64
}

// ownDirs returns the directories of the user's packages, and for each whether it holds a named one.
func (r *runner) ownDirs() map[string]bool {
	named := map[string]bool{}
	for _, n := range r.nodes {
		if n.Own() && n.Dir != "" {
			named[n.Dir] = named[n.Dir] || n.Named
		}
	}
	return named
}

// snapshot describes the files as they are now. Of those that are read again for each run, only the headers count.
func (r *runner) snapshot(overlay map[string][]byte) snapshot {
	files := snapshot{}
	for dir, named := range r.ownDirs() {
		for _, name := range goFiles(dir, overlay) {
			if strings.HasSuffix(name, "_test.go") && (!named || !r.Tests) {
				continue
			}
			source, overlaid := overlay[name]
			switch {
			case named && overlaid:
				files[name] = fileState{text: header(source)}
			case named:
				source, _ = os.ReadFile(name) // parsing reports the error
				files[name] = fileState{text: header(source)}
			case overlaid:
				files[name] = fileState{text: string(source)}
			default:
				files[name] = stateOnDisk(name)
			}
		}
	}
	return files
}

func stateOnDisk(name string) fileState {
	info, err := os.Stat(name)
	if err != nil {
		return fileState{}
	}
	return fileState{size: info.Size(), modified: info.ModTime().UnixNano()}
}

// goFiles returns the Go files in a directory, whether they are on disk or in the overlay. Some may come twice.
func goFiles(dir string, overlay map[string][]byte) (names []string) {
	entries, _ := os.ReadDir(dir) // a new package may exist only in the overlay
	for _, entry := range entries {
		names = append(names, filepath.Join(dir, entry.Name()))
	}
	for name := range overlay {
		if filepath.Dir(name) == dir {
			names = append(names, name)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return filepath.Ext(name) != ".go" })
}

// header returns what the go command reads of a file to list its package: the text up to the end of its imports.
// A file that uses cgo is all header, since the go command compiles that.
func header(source []byte) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil || slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }) {
		return string(source)
	}
	return string(source[:file.End()-file.FileStart])
}
