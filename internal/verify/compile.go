package verify

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/retry"
)

// A compiler applies fixes to a package in memory. It checks and lowers only the
// function bodies that a fix edits, and takes all others as they were.
type compiler struct {
	pass  *analysis.Pass
	model *finding.Result
	fset  *token.FileSet // the package's files and the edited ones; the host's own set is left alone

	imports  *importer
	outlines map[*ast.File]*ast.File
	kits     map[string]*ir.Unit
}

func newCompiler(pass *analysis.Pass, model *finding.Result) *compiler {
	fset := token.NewFileSet()
	for _, file := range pass.Files {
		fset.AddExistingFiles(pass.Fset.File(file.FileStart))
	}
	return &compiler{pass, model, fset, newImporter(fset, pass.Pkg), map[*ast.File]*ast.File{}, map[string]*ir.Unit{}}
}

// A patched is the package with some edits made.
type patched struct {
	*finding.Edited
	files   []*patchedFile
	rebuilt map[string]bool // the functions that were lowered anew, by name
	edits   []analysis.TextEdit
	uses    map[string][]*retry.Use // by the function whose survey gives them
}

// survey studies the functions in which some faults show, all with one machine.
func (p *patched) survey(faults []*finding.Fault) {
	for _, tests := range []bool{false, true} {
		var entries []string
		for _, f := range faults {
			if entry := f.Use.Entry; entry.Test == tests && !slices.Contains(entries, entry.Name) {
				entries = append(entries, entry.Name)
			}
		}
		p.surveyFunctions(entries, tests)
	}
}

func (p *patched) surveyFunctions(names []string, tests bool) {
	if len(names) == 0 {
		return
	}
	for _, u := range p.Uses(names, tests) {
		p.uses[u.Entry.Name] = append(p.uses[u.Entry.Name], u)
	}
}

// usesIn returns the uses that a function gives once it is edited.
func (p *patched) usesIn(entry *engine.Code) []*retry.Use {
	if p.uses[entry.Name] == nil {
		p.surveyFunctions([]string{entry.Name}, entry.Test)
	}
	return p.uses[entry.Name]
}

// origin returns the position, in the files as they were, of a position before or after the fix.
// It returns NoPos for text that the fix adds or removes.
func (p *patched) origin(pos token.Pos) token.Pos {
	for _, f := range p.files {
		switch {
		case holds(f.new, pos):
			return f.origin(pos)
		case holds(f.old, pos) && f.removes(pos):
			return token.NoPos
		}
	}
	return pos
}

func holds(file *token.File, pos token.Pos) bool {
	return file.Base() <= int(pos) && int(pos) <= file.Base()+file.Size()
}

func (c *compiler) apply(all []analysis.TextEdit, kitPath string) (*patched, error) {
	p := &patched{edits: all, rebuilt: map[string]bool{}, uses: map[string][]*retry.Use{}}
	var files []*ast.File
	var edited []ast.Decl
	for _, file := range c.pass.Files {
		lines := c.fset.File(file.FileStart)
		edits := slices.DeleteFunc(slices.Clone(all), func(e analysis.TextEdit) bool { return !holds(lines, e.Pos) })
		if len(edits) == 0 {
			files = append(files, c.outline(file))
			continue
		}
		f, tree, err := c.parse(lines, edits)
		if err != nil {
			return nil, err
		}
		p.files = append(p.files, f)
		files = append(files, withBodies(tree, f.touches))
		for _, decl := range tree.Decls {
			if f.touches(decl) {
				edited = append(edited, decl)
			}
		}
	}

	c.imports.kit = kitPath
	syntax, err := c.typeCheck(c.pass.Pkg.Path(), files, edited)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(edited, declaresVariables) {
		syntax.Info.InitOrder = nil // the old initializer stays
	}
	changed := c.model.Lower(syntax)
	for _, fn := range changed.Funcs {
		p.rebuilt[fn.Name] = true
	}
	kit, err := c.kit(kitPath)
	p.Edited = c.model.Edit(changed, kit)
	return p, err
}

// fileAt returns the file of the package that holds a position, or nil.
func (c *compiler) fileAt(pos token.Pos) *ast.File {
	i := slices.IndexFunc(c.pass.Files, func(file *ast.File) bool { return file.FileStart <= pos && pos < file.FileEnd })
	if i < 0 {
		return nil
	}
	return c.pass.Files[i]
}

// parse returns a file with some edits made.
func (c *compiler) parse(old *token.File, edits []analysis.TextEdit) (*patchedFile, *ast.File, error) {
	source, err := c.pass.ReadFile(old.Name())
	if err != nil {
		return nil, nil, err
	}
	f, source := patch(old, source, edits)
	tree, err := parser.ParseFile(c.fset, old.Name(), source, parser.SkipObjectResolution)
	if err != nil {
		return nil, nil, err
	}
	f.new = c.fset.File(tree.FileStart)
	return f, tree, nil
}

// outline returns a file without the bodies of its functions.
func (c *compiler) outline(file *ast.File) *ast.File {
	if c.outlines[file] == nil {
		c.outlines[file] = withBodies(file, func(ast.Decl) bool { return false })
	}
	return c.outlines[file]
}

// withBodies returns a copy of a file in which only some functions have their bodies.
func withBodies(file *ast.File, keep func(ast.Decl) bool) *ast.File {
	outline := *file
	outline.Decls = slices.Clone(file.Decls)
	for i, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && !keep(fn) {
			bodiless := *fn
			bodiless.Body = nil
			outline.Decls[i] = &bodiless
		}
	}
	return &outline
}

func declaresVariables(decl ast.Decl) bool {
	d, ok := decl.(*ast.GenDecl)
	return ok && d.Tok == token.VAR
}

// typeCheck returns the first error that does not come from leaving out the bodies of functions.
// Those that do are all soft, as an unused import is, and stand outside the edited functions.
func (c *compiler) typeCheck(path string, files []*ast.File, edited []ast.Decl) (finding.Syntax, error) {
	var first error
	report := func(err error) {
		var e types.Error
		errors.As(err, &e)
		within := func(decl ast.Decl) bool {
			fn, ok := decl.(*ast.FuncDecl)
			return ok && fn.Pos() <= e.Pos && e.Pos < fn.End()
		}
		if first == nil && (!e.Soft || slices.ContainsFunc(edited, within)) {
			first = errors.New(e.Msg)
		}
	}
	config := types.Config{Importer: c.imports, Sizes: c.pass.TypesSizes, GoVersion: c.pass.Pkg.GoVersion(), Error: report}
	info := &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
	pkg, _ := config.Check(path, c.fset, files, info) // report has seen the errors
	return finding.Syntax{Fset: c.fset, Pkg: pkg, Files: files, Info: info}, first
}

// kit returns the code that stands in for retrykit at an import path, or nil for no path.
func (c *compiler) kit(path string) (*ir.Unit, error) {
	if path == "" || c.kits[path] != nil {
		return c.kits[path], nil
	}
	file, err := parseStub(c.fset, kitStub)
	if err != nil {
		return nil, err
	}
	syntax, err := c.typeCheck(path, []*ast.File{file}, nil)
	if err != nil {
		return nil, err
	}
	c.kits[path] = c.model.Lower(syntax)
	return c.kits[path], nil
}
