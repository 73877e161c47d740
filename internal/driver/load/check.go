package load

import (
	"errors"
	"go/ast"
	"go/types"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"
)

// An Order says which packages [Graph.Check] is to check.
type Order struct {
	// Whole tells the packages to check with their function bodies. Of their imports, the declarations will do.
	Whole func(*Package) bool
	// Visit is called for each of those, fit or not, once it is checked. It may wait for the visits of its imports.
	// Few run at once, so memory stays low if each ends by releasing its package.
	Visit func(*Package)
	// Done, if set, is called as any package is finished with, from any goroutine.
	Done func(*Package)
}

// Check checks some packages, each as soon as its imports allow.
func (g *Graph) Check(order Order) {
	// With one more than there are processors, these stay busy while a visit waits for another.
	c := &checker{Graph: g, Order: order, rooms: make(chan struct{}, runtime.GOMAXPROCS(0)+1)}
	c.checkAll(slices.DeleteFunc(slices.Clone(g.Packages), func(p *Package) bool { return !order.Whole(p) }))
	c.visits.Wait()
}

// Read returns a copy of a dependency with its function bodies checked, or nil if they have errors.
// Its types are its own, and no importer sees them.
func (g *Graph) Read(p *Package) *Package {
	g.declare(p.Deps...)
	whole := &Package{Package: &packages.Package{
		ID: p.ID, Name: p.Name, PkgPath: p.PkgPath, Dir: p.Dir, Module: p.Module, Imports: p.Imports, GoFiles: p.GoFiles, OtherFiles: p.OtherFiles,
	}, Deps: p.Deps, Std: p.Std}
	if whole.illTypedImport() != nil || len(g.typeCheck(whole, true)) > 0 {
		return nil
	}
	return whole
}

// declare checks the declarations of packages.
func (g *Graph) declare(pkgs ...*Package) {
	(&checker{Graph: g, Order: Order{Whole: func(*Package) bool { return false }}}).checkAll(pkgs)
}

// Release frees the syntax of a package, which is most of its memory. Its types stay, for its importers.
func (p *Package) Release() { p.Syntax, p.TypesInfo = nil, nil }

// A checker carries out an order.
type checker struct {
	*Graph
	Order
	rooms  chan struct{} // a semaphore, held from the parsing of a whole package to the end of its visit
	visits sync.WaitGroup
}

func (c *checker) checkAll(pkgs []*Package) {
	var wg sync.WaitGroup
	for _, p := range pkgs {
		wg.Go(func() { p.checked.Do(func() { c.checkAfterImports(p) }) })
	}
	wg.Wait()
}

func (c *checker) checkAfterImports(p *Package) {
	c.checkAll(p.Deps)
	done := func() {
		if c.Done != nil {
			c.Done(p)
		}
	}
	if !c.Whole(p) {
		c.check(p, false)
		done()
		return
	}
	c.rooms <- struct{}{}
	c.check(p, true)
	c.visits.Go(func() {
		c.Visit(p)
		done()
		<-c.rooms
	})
}

// check gives a package its types and errors and, if it is whole and fit for analysis, its syntax.
func (g *Graph) check(p *Package, whole bool) {
	p.Fset = g.Fset
	if p.PkgPath == "unsafe" {
		p.Types = types.Unsafe
		return
	}
	unlisted := len(p.Errors) > 0 && len(p.GoFiles) == 0
	if unlisted || p.illTypedImport() != nil {
		p.Types, p.IllTyped = types.NewPackage(p.PkgPath, p.Name), true
		return
	}

	errs := g.typeCheck(p, whole)
	if len(p.Errors) == 0 {
		p.Errors = errs // otherwise they follow from what the go command has said
	}
	if len(errs) > 0 && whole {
		// A mistake inside a function need not stop the analysis of the package's importers.
		errs = g.typeCheck(p, false)
	}
	// Nor need one in a dependency's declarations, such as a trap for newer versions of Go: importers that touch it say so.
	p.IllTyped = len(errs) > 0 && (p.Own() || !p.Types.Complete())
}

// typeCheck sets the types of a package and, if it is whole, its syntax and their annotations.
func (g *Graph) typeCheck(p *Package, whole bool) (errs []packages.Error) {
	p.Fset, p.TypesSizes = g.Fset, types.SizesFor("gc", g.cfg.env.GOARCH)
	p.Types, p.Syntax, p.TypesInfo = types.NewPackage(p.PkgPath, p.Name), nil, nil
	config := types.Config{
		Importer:         importer{p},
		IgnoreFuncBodies: !whole,
		FakeImportC:      p.Std && !whole, // its API shows nothing of C, so cgo need not run
		Sizes:            p.TypesSizes,
		Error:            func(err error) { errs = append(errs, typeError(err)) },
	}
	if p.Module != nil && p.Module.GoVersion != "" {
		config.GoVersion = "go" + p.Module.GoVersion
	}

	g.cpus <- struct{}{}
	files := g.parseAll(p, p.GoFiles, whole)
	if !config.FakeImportC && needsCompiling(p, files) {
		<-g.cpus
		var names []string
		if names, config.Importer, errs = g.compile(p); len(errs) > 0 {
			return errs
		}
		g.cpus <- struct{}{}
		files = g.parseAll(p, names, whole)
	}
	defer func() { <-g.cpus }()

	var syntax []*ast.File
	for _, f := range files {
		syntax, errs = append(syntax, f.syntax), append(errs, f.errs...)
	}
	if len(errs) > 0 {
		return errs
	}
	if whole {
		p.Syntax, p.TypesInfo = syntax, newInfo(files)
	}
	_ = types.NewChecker(&config, g.Fset, p.Types, p.TypesInfo).Files(syntax) // config.Error has seen it
	return errs
}

// newInfo returns room for the annotations of some files. Sizing the largest maps saves growing them.
func newInfo(files []file) *types.Info {
	size := 0
	for _, f := range files {
		size += f.size
	}
	return &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue, size/24),
		Uses:         make(map[*ast.Ident]types.Object, size/36),
		Defs:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}

func typeError(err error) packages.Error {
	var e types.Error
	if errors.As(err, &e) {
		return packages.Error{Pos: e.Fset.Position(e.Pos).String(), Msg: e.Msg, Kind: packages.TypeError}
	}
	return packages.Error{Msg: err.Error(), Kind: packages.TypeError}
}

// An importer resolves the imports of a package, which are all checked by then, in the first of some that has them.
type importer []*Package

func (imp importer) Import(path string) (*types.Package, error) {
	for _, p := range imp {
		if listed := p.Imports[path]; listed != nil {
			i := slices.IndexFunc(p.Deps, func(dep *Package) bool { return dep.ID == listed.ID })
			return p.Deps[i].Types, nil
		}
	}
	return nil, errors.New("it is missing, or part of an import cycle")
}

func (p *Package) illTypedImport() *Package {
	if i := slices.IndexFunc(p.Deps, func(dep *Package) bool { return dep.IllTyped }); i >= 0 {
		return p.Deps[i]
	}
	return nil
}
