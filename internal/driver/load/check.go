package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/known/scope"
)

// A unit is a package on its way from metadata to types.
type unit struct {
	*packages.Package
	named bool   // the user asked for it
	read  bool   // its function bodies are analysed
	files []file // kept for named packages only
	done  chan struct{}
}

// A checker parses and type-checks a graph of packages.
type checker struct {
	Config
	env   env
	fset  *token.FileSet
	sizes types.Sizes
	order []*unit // dependencies first
	units map[*packages.Package]*unit
	cpus  chan struct{} // a semaphore
}

func newChecker(cfg Config, env env, named []*packages.Package) *checker {
	c := &checker{
		Config: cfg,
		env:    env,
		fset:   token.NewFileSet(),
		sizes:  types.SizesFor("gc", env.GOARCH),
		units:  map[*packages.Package]*unit{},
		cpus:   make(chan struct{}, runtime.GOMAXPROCS(0)),
	}
	for pkg := range packages.Postorder(named) {
		c.units[pkg] = &unit{Package: pkg, done: make(chan struct{})}
		c.order = append(c.order, c.units[pkg])
	}
	for _, pkg := range named {
		c.units[pkg].named = true
	}
	return c
}

// checkAll checks each package once its imports are done, and returns them all.
func (c *checker) checkAll() []*unit {
	var wg sync.WaitGroup
	var finished atomic.Int64
	for _, u := range c.order {
		wg.Go(func() {
			for _, dep := range u.Imports {
				<-c.units[dep].done
			}
			c.check(u)
			close(u.done)
			if c.Progress != nil {
				c.Progress(int(finished.Add(1)), len(c.order))
			}
		})
	}
	wg.Wait()
	return c.order
}

func (c *checker) check(u *unit) {
	u.Fset, u.TypesSizes, u.TypesInfo = c.fset, c.sizes, new(types.Info)
	if u.PkgPath == "unsafe" {
		u.Types = types.Unsafe
		return
	}
	u.read = len(u.CompiledGoFiles) > 0 && c.reads(u)
	unlisted := len(u.Errors) > 0 && len(u.CompiledGoFiles) == 0
	if unlisted || len(u.illTypedImports()) > 0 {
		u.Types, u.IllTyped = types.NewPackage(u.PkgPath, u.Name), true
		return
	}

	errs := c.typeCheck(u)
	if len(u.Errors) == 0 {
		u.Errors = errs // otherwise they follow from what the go command has said
	}
	if len(errs) > 0 && u.read {
		// A mistake inside a function need not stop the analysis of the package's importers.
		u.read = false
		errs = c.typeCheck(u)
	}
	u.IllTyped = len(errs) > 0
}

// reads reports whether the analysis needs the function bodies of a package.
func (c *checker) reads(u *unit) bool {
	switch {
	case u.named:
		return true
	case c.env.isStd(u.Package):
		return false
	case u.Module == nil || u.Module.Version == "":
		return true
	}
	var size int64
	for _, name := range u.CompiledGoFiles {
		if info, err := os.Stat(name); err == nil { // parsing reports the error
			size += info.Size()
		}
	}
	return scope.ReadsDependency(slices.Sorted(maps.Keys(u.Imports)), size)
}

// typeCheck sets the types of a package and, if it is read, its syntax and their annotations.
func (c *checker) typeCheck(u *unit) (errs []packages.Error) {
	u.Types, u.TypesInfo = types.NewPackage(u.PkgPath, u.Name), new(types.Info)
	u.Syntax, u.files = nil, nil

	files := c.parseAll(u.CompiledGoFiles, u.read)
	var syntax []*ast.File
	for _, f := range files {
		syntax, errs = append(syntax, f.syntax), append(errs, f.errs...)
	}
	if len(errs) > 0 {
		return errs
	}
	if u.read {
		u.Syntax, u.TypesInfo = syntax, newInfo(files)
	}
	if u.named {
		u.files = files
	}

	config := types.Config{
		Importer:         importer(u.Imports),
		IgnoreFuncBodies: !u.read,
		Sizes:            c.sizes,
		Error:            func(err error) { errs = append(errs, typeError(err)) },
	}
	if u.Module != nil && u.Module.GoVersion != "" {
		config.GoVersion = "go" + u.Module.GoVersion
	}
	c.cpus <- struct{}{}
	defer func() { <-c.cpus }()
	_ = types.NewChecker(&config, c.fset, u.Types, u.TypesInfo).Files(syntax) // config.Error has seen it
	return errs
}

// newInfo returns room for the annotations of some files. Sizing the largest maps saves growing them.
func newInfo(files []file) *types.Info {
	size := 0
	for _, f := range files {
		size += len(f.source)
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

// An importer resolves the imports of one package, which are all checked by then.
type importer map[string]*packages.Package

func (imports importer) Import(path string) (*types.Package, error) {
	if pkg := imports[path]; pkg != nil {
		return pkg.Types, nil
	}
	return nil, errors.New("it is missing, or part of an import cycle")
}

func (u *unit) illTypedImports() []string {
	var paths []string
	for path, dep := range u.Imports {
		if dep.IllTyped {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// problems returns what the user must hear about a package.
func (u *unit) problems() []packages.Error {
	if len(u.Errors) == 0 && u.IllTyped && u.named {
		return []packages.Error{{Msg: fmt.Sprintf("its import %s does not load", u.illTypedImports()[0])}}
	}
	return u.Errors
}
