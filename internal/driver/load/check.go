package load

import (
	"errors"
	"go/ast"
	"go/token"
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

// Parse returns the files of a dependency with their function bodies, or nil if they have errors.
func (g *Graph) Parse(p *Package) []*ast.File {
	syntax, errs := syntaxOf(g.parsePackage(p, withBodies))
	if len(errs) > 0 {
		return nil
	}
	return syntax
}

// CheckPart type-checks the files of a dependency, in which only some functions have their bodies.
// It returns nil if they have errors. The types are apart from those that the package's importers see.
func (g *Graph) CheckPart(p *Package, files []*ast.File) (*types.Package, *types.Info) {
	g.declare(p.Deps...)
	if p.illTypedImport() != nil {
		return nil, nil
	}
	config := g.typesConfig(p, files)
	g.cpus <- struct{}{}
	defer func() { <-g.cpus }()
	return CheckPart(config, g.Fset, p.PkgPath, files)
}

// CheckPart is [Graph.CheckPart] for a package that is in no graph.
func CheckPart(config types.Config, fset *token.FileSet, path string, files []*ast.File) (*types.Package, *types.Info) {
	failed := false
	config.Error = func(err error) {
		// A missing body is a soft error, and so is an import that only such a body has used.
		var e types.Error
		failed = failed || !errors.As(err, &e) || !e.Soft
	}
	info := newInfo(0)
	pkg, _ := config.Check(path, fset, files, info) // config.Error has seen it
	if failed {
		return nil, nil
	}
	return pkg, info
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
	depth := withDeclarations
	if whole {
		depth = withComments
	}
	files := g.parsePackage(p, depth)
	syntax, errs := syntaxOf(files)
	if len(errs) > 0 {
		return errs
	}

	config := types.Config{Importer: importer{p}, Sizes: p.TypesSizes, FakeImportC: true}
	if !fakesC(p, depth) {
		config = g.typesConfig(p, syntax)
	}
	config.IgnoreFuncBodies = !whole
	config.Error = func(err error) { errs = append(errs, typeError(err)) }
	if whole {
		size := 0
		for _, f := range files {
			size += f.size
		}
		p.Syntax, p.TypesInfo = syntax, newInfo(size)
	}
	g.cpus <- struct{}{}
	defer func() { <-g.cpus }()
	_ = types.NewChecker(&config, g.Fset, p.Types, p.TypesInfo).Files(syntax) // config.Error has seen it
	return errs
}

// typesConfig returns how to check some files of a package, whose imports are checked already.
func (g *Graph) typesConfig(p *Package, files []*ast.File) types.Config {
	config := types.Config{Importer: importer{p}, Sizes: types.SizesFor("gc", g.cfg.env.GOARCH)}
	if p.Module != nil && p.Module.GoVersion != "" {
		config.GoVersion = "go" + p.Module.GoVersion
	}
	// The output of cgo has imports for its own use, which the graph need not have.
	if importsUnlisted(p, files) {
		if listed, errs := g.compile(p); len(errs) == 0 {
			config.Importer = importer{p, listed}
		}
	}
	return config
}

// newInfo returns room for the annotations of so many bytes of source. Sizing the largest maps saves growing them.
func newInfo(size int) *types.Info {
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
