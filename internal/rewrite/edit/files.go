package edit

import (
	"cmp"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/token"
	"io"
	"iter"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/rewrite/kitpath"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
	"github.com/retrylint/retrylint/internal/settings"
)

// Files are those of one package, as the fixes of one rule see them. What many fixes ask is worked out once.
//
// Some hosts show a package with its tests, and all must make the same edits. So test files are left out, unless they get findings.
type Files struct {
	Pass *analysis.Pass

	check   Check
	list    []*file // by name, since the order of positions differs from run to run
	byLines map[*token.File]*file
	paths   map[token.Pos][]ast.Node
	names   map[ast.Node]map[string]bool
	indexes map[reflect.Type]any
	kits    map[string]kitpath.Kit // by directory
}

type file struct {
	*ast.File
	lines  *token.File
	source []byte // nil until it is needed, and if it cannot be read
	common bool   // the fix of a finding in another file may edit it
}

// Open returns the files of a pass. None is read until it is needed.
func Open(pass *analysis.Pass, check Check) *Files {
	fs := &Files{
		Pass: pass, check: check, byLines: map[*token.File]*file{}, paths: map[token.Pos][]ast.Node{},
		names: map[ast.Node]map[string]bool{}, indexes: map[reflect.Type]any{}, kits: map[string]kitpath.Kit{},
	}
	for _, tree := range pass.Files {
		f := &file{File: tree, lines: pass.Fset.File(tree.FileStart)}
		isTest := strings.HasSuffix(f.lines.Name(), "_test.go")
		if !isTest || settings.Of(pass).Tests {
			f.common = !settings.Of(pass).OneFile && !isTest && !ast.IsGenerated(tree) && f.inEveryBuild()
			fs.list, fs.byLines[f.lines] = append(fs.list, f), f
		}
	}
	slices.SortFunc(fs.list, func(a, b *file) int { return cmp.Compare(a.lines.Name(), b.lines.Name()) })
	return fs
}

// inEveryBuild reports whether neither a comment nor the file's name ties it to a platform or a tag.
func (f *file) inEveryBuild() bool {
	for _, group := range f.Comments {
		if group.Pos() > f.Package {
			break
		}
		if slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return constraint.IsGoBuild(c.Text) || constraint.IsPlusBuild(c.Text) }) {
			return false
		}
	}
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }}
	matches, err := nowhere.MatchFile("", filepath.Base(f.lines.Name()))
	return err == nil && matches
}

// InEveryBuild reports whether a position is in a file of the package that every build has.
func (fs *Files) InEveryBuild(pos token.Pos) bool {
	f := fs.at(pos)
	return f != nil && !strings.HasSuffix(f.lines.Name(), "_test.go") && f.inEveryBuild()
}

// Index returns the one value of type T for the files, which build makes when it is first asked for.
func Index[T any](fs *Files, build func(*Files) T) T {
	key := reflect.TypeFor[T]()
	if _, built := fs.indexes[key]; !built {
		fs.indexes[key] = build(fs)
	}
	return fs.indexes[key].(T)
}

// All yields the files, by name.
func (fs *Files) All() iter.Seq[*ast.File] {
	return func(yield func(*ast.File) bool) {
		for _, f := range fs.list {
			if !yield(f.File) {
				return
			}
		}
	}
}

// FileAt returns the file that holds a position, or nil.
func (fs *Files) FileAt(pos token.Pos) *ast.File {
	if f := fs.at(pos); f != nil {
		return f.File
	}
	return nil
}

func (fs *Files) at(pos token.Pos) *file { return fs.byLines[fs.Pass.Fset.File(pos)] }

// read returns the file that holds a position, with its source. It returns nil if that cannot be had.
func (fs *Files) read(pos token.Pos) *file {
	f := fs.at(pos)
	if f != nil && f.source == nil {
		source, err := fs.Pass.ReadFile(f.lines.Name())
		if err != nil || len(source) != f.lines.Size() {
			return nil
		}
		f.source = source
	}
	return f
}

func (f *file) line(pos token.Pos) int { return f.lines.PositionFor(pos, false).Line }

// DeclAt returns the top-level declaration that holds a position, or nil.
func (fs *Files) DeclAt(pos token.Pos) ast.Decl {
	f := fs.at(pos)
	if f == nil {
		return nil
	}
	return syntax.DeclAt(f.File, pos)
}

// Path returns the nodes that enclose a position, innermost first and the file last. It returns nil outside the files.
func (fs *Files) Path(pos token.Pos) []ast.Node {
	if f := fs.at(pos); f != nil && fs.paths[pos] == nil {
		fs.paths[pos] = syntax.Enclosing(f.File, pos)
	}
	return slices.Clone(fs.paths[pos])
}

// PathTo returns a node and those that enclose it, innermost first.
func (fs *Files) PathTo(node ast.Node) []ast.Node {
	path := fs.Path(node.Pos())
	if i := slices.Index(path, node); i >= 0 {
		return path[i:]
	}
	return nil
}
