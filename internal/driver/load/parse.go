package load

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"os"
	"sync"

	"golang.org/x/tools/go/packages"
)

// A file is a parsed Go file.
type file struct {
	name   string
	source []byte
	syntax *ast.File
	errs   []packages.Error
}

// parseAll parses files in parallel, whole or only their declarations.
func (c *checker) parseAll(names []string, whole bool) []file {
	files := make([]file, len(names))
	var wg sync.WaitGroup
	for i, name := range names {
		c.cpus <- struct{}{}
		wg.Go(func() {
			defer func() { <-c.cpus }()
			files[i] = c.parse(name, whole)
		})
	}
	wg.Wait()
	return files
}

func (c *checker) parse(name string, whole bool) file {
	source, err := c.readFile(name)
	if err != nil {
		return file{name: name, errs: parseErrors(err)}
	}
	mode := parser.SkipObjectResolution
	if whole {
		mode |= parser.ParseComments
	} else {
		source = outline(source)
	}
	syntax, err := parser.ParseFile(c.fset, name, source, mode)
	return file{name, source, syntax, parseErrors(err)}
}

func (c *checker) readFile(name string) ([]byte, error) {
	if source, ok := c.Overlay[name]; ok {
		return source, nil
	}
	return os.ReadFile(name)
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
