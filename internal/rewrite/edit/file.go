package edit

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sort"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"

	"github.com/retrylint/retrylint/internal/finding"
)

// maxLines is the length past which a function gets no fix, since each of its fixes must weigh all of it.
const maxLines = 1000

// Files makes builders for the faults of one kind in one package. What the fixes in a file all ask is worked out once.
type Files struct {
	pass   *analysis.Pass
	opened map[*ast.File]*file
	uses   map[token.Pos][]Use // by where the name is declared
}

// A file is what the builders for it share.
type file struct {
	lines  *token.File
	source []byte
	paths  map[token.Pos][]ast.Node
	faults map[ast.Node][]*finding.Fault // by the declarations that their fixes may touch
	names  map[ast.Node]map[string]bool
}

// Open returns the files of a pass. None is read until it is needed.
func Open(pass *analysis.Pass) *Files { return &Files{pass: pass, opened: map[*ast.File]*file{}} }

// Builder returns one for the file in which a fault is reported.
// It returns nil if that file cannot be read, or the fault's function is too long.
func (fs *Files) Builder(f *finding.Fault) *Builder {
	syntax := fs.holding(f.Pos())
	if syntax == nil {
		return nil
	}
	shared, decl := fs.open(syntax), declAt(syntax, f.Pos())
	if shared == nil || decl != nil && shared.line(decl.End())-shared.line(decl.Pos()) > maxLines {
		return nil
	}
	return &Builder{Pass: fs.pass, Info: fs.pass.TypesInfo, File: syntax, Files: fs, fault: f, file: shared}
}

// Path is [Builder.Path] for a position anywhere in the package.
func (fs *Files) Path(pos token.Pos) []ast.Node {
	if file := fs.holding(pos); file != nil {
		return pathIn(file, pos)
	}
	return nil
}

func (fs *Files) holding(pos token.Pos) *ast.File {
	for _, file := range fs.pass.Files {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return file
		}
	}
	return nil
}

func (fs *Files) open(syntax *ast.File) *file {
	if _, tried := fs.opened[syntax]; !tried {
		fs.opened[syntax] = nil
		lines := fs.pass.Fset.File(syntax.FileStart)
		if source, err := fs.pass.ReadFile(lines.Name()); err == nil && len(source) == lines.Size() {
			fs.opened[syntax] = &file{lines: lines, source: source, paths: map[token.Pos][]ast.Node{}, names: map[ast.Node]map[string]bool{}}
		}
	}
	return fs.opened[syntax]
}

func (f *file) line(pos token.Pos) int { return f.lines.PositionFor(pos, false).Line }

// declAt returns the top-level declaration that holds a position, or nil.
func declAt(file *ast.File, pos token.Pos) ast.Decl {
	i := sort.Search(len(file.Decls), func(i int) bool { return file.Decls[i].End() > pos })
	if i == len(file.Decls) || file.Decls[i].Pos() > pos {
		return nil
	}
	return file.Decls[i]
}

// Path returns the nodes that enclose a position, innermost first and the file last.
// It returns nil for a position in another file.
func (b *Builder) Path(pos token.Pos) []ast.Node {
	if !b.Holds(pos) {
		return nil
	}
	if b.paths[pos] == nil {
		b.paths[pos] = pathIn(b.File, pos)
	}
	return slices.Clone(b.paths[pos])
}

func pathIn(file *ast.File, pos token.Pos) []ast.Node {
	narrowed := *file
	if decl := declAt(file, pos); decl != nil {
		narrowed.Decls = []ast.Decl{decl}
	}
	path, _ := astutil.PathEnclosingInterval(&narrowed, pos, pos+1)
	path[len(path)-1] = file
	return path
}

// A Use is an identifier that refers to something, and does not declare it.
type Use struct {
	*ast.Ident
	File *ast.File
}

// Path returns the identifier and the nodes that enclose it, innermost first.
func (u Use) Path() []ast.Node { return pathIn(u.File, u.Pos()) }

// Uses returns those of an object, or of its instances, in the whole package.
func (fs *Files) Uses(obj types.Object) []Use {
	if fs.uses == nil {
		fs.uses = map[token.Pos][]Use{}
		for _, file := range fs.pass.Files {
			for node := range ast.Preorder(file) {
				if id, ok := node.(*ast.Ident); ok && fs.pass.TypesInfo.Uses[id] != nil {
					declared := fs.pass.TypesInfo.Uses[id].Pos()
					fs.uses[declared] = append(fs.uses[declared], Use{id, file})
				}
			}
		}
	}
	return fs.uses[obj.Pos()]
}

// Uses returns the identifiers in the file that refer to an object, without the one that declares it.
func (b *Builder) Uses(obj types.Object) (uses []*ast.Ident) {
	if obj == nil {
		return nil
	}
	for _, use := range b.Files.Uses(obj) {
		if use.File == b.File && b.Info.Uses[use.Ident] == obj {
			uses = append(uses, use.Ident)
		}
	}
	return uses
}
