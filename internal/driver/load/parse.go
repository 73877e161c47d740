package load

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"sync"

	"golang.org/x/tools/go/packages"
)

// A file is a parsed Go file.
type file struct {
	size   int
	syntax *ast.File
	errs   []packages.Error
}

// A depth is how much of a file is parsed. Each includes those before it.
type depth int

const (
	withDeclarations depth = iota
	withBodies
	withComments
)

// parsePackage parses the files that the compiler would get for a package.
func (g *Graph) parsePackage(p *Package, depth depth) []file {
	files := g.parseAll(p, p.GoFiles, depth)
	if fakesC(p, depth) || !needsCompiling(p, files) {
		return files
	}
	listed, errs := g.compile(p)
	if len(errs) > 0 {
		return []file{{errs: errs}}
	}
	return g.parseAll(p, listed.CompiledGoFiles, depth)
}

func syntaxOf(files []file) (syntax []*ast.File, errs []packages.Error) {
	for _, f := range files {
		syntax, errs = append(syntax, f.syntax), append(errs, f.errs...)
	}
	return syntax, errs
}

func (g *Graph) parseAll(p *Package, names []string, depth depth) []file {
	g.cpus <- struct{}{}
	defer func() { <-g.cpus }()
	files := make([]file, len(names))
	var wg sync.WaitGroup
	for i, name := range names {
		parse := func() { files[i] = g.parse(p, name, depth) }
		select {
		case g.cpus <- struct{}{}: // a processor is idle
			wg.Go(func() { parse(); <-g.cpus })
		default:
			parse()
		}
	}
	wg.Wait()
	return files
}

func (g *Graph) parse(p *Package, name string, depth depth) file {
	source, err := g.ReadFile(p, name)
	if err != nil {
		return file{errs: parseErrors(err)}
	}
	mode := parser.SkipObjectResolution
	switch depth {
	case withDeclarations:
		source = outline(source)
	case withComments:
		mode |= parser.ParseComments
	}
	syntax, err := parser.ParseFile(g.Fset, name, source, mode)
	return file{len(source), syntax, parseErrors(err)}
}

// ReadFile returns a file of a package, as it is parsed.
func (g *Graph) ReadFile(p *Package, name string) ([]byte, error) {
	if source, ok := p.Sources[name]; ok {
		return source, nil
	}
	return g.cfg.readFile(name)
}

func parseErrors(err error) (errs []packages.Error) {
	var list scanner.ErrorList
	if err != nil && !errors.As(err, &list) {
		return []packages.Error{{Msg: err.Error(), Kind: packages.ParseError}}
	}
	for _, e := range list {
		errs = append(errs, packages.Error{Pos: e.Pos.String(), Msg: e.Msg, Kind: packages.ParseError})
	}
	return errs
}
