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

// parseAll parses files of a package, whole or only their declarations.
func (g *Graph) parseAll(p *Package, names []string, whole bool) []file {
	files := make([]file, len(names))
	var wg sync.WaitGroup
	for i, name := range names {
		parse := func() { files[i] = g.parse(p, name, whole) }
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

func (g *Graph) parse(p *Package, name string, whole bool) file {
	source, err := g.ReadFile(p, name)
	if err != nil {
		return file{errs: parseErrors(err)}
	}
	mode := parser.SkipObjectResolution
	if whole {
		mode |= parser.ParseComments
	} else {
		source = outline(source)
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
