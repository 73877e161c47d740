package fixtest

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/types"
	"slices"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/lint"
)

// checkEdits applies the fixes of a file's findings as other hosts do: one alone and unformatted,
// as gopls does, and with all those of the package in one go, as go vet does.
func checkEdits(t *testing.T, before, after *lint.Result, file string) {
	own := slices.DeleteFunc(findingsIn(before, file), func(f lint.Finding) bool { return !f.Fixable() })
	for _, f := range own {
		which := fmt.Sprintf("the fix of %s on line %d, alone", f.Rule, f.Place.Line)
		alone := apply(t, before, which, f)
		require.NoError(t, typeCheck(f.Package, alone, after), which)
		for _, source := range alone {
			formatted, err := format.Source(source)
			require.NoError(t, err)
			assert.Equal(t, string(formatted), string(bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))), which)
		}
	}
	if len(own) > 0 {
		all := slices.DeleteFunc(slices.Clone(before.Findings), func(f lint.Finding) bool { return !f.Fixable() || f.Package != own[0].Package })
		assert.NoError(t, typeCheck(own[0].Package, apply(t, before, "all fixes at once", all...), after), "all fixes at once")
	}
}

// apply returns the files that some fixes change, by name.
func apply(t *testing.T, before *lint.Result, which string, findings ...lint.Finding) map[string][]byte {
	edits, sources := map[string][]udiff.Edit{}, map[string][]byte{}
	for _, f := range findings {
		for _, e := range f.Fix.Edits {
			if !slices.Contains(edits[e.File], e.Edit) {
				edits[e.File] = append(edits[e.File], e.Edit)
			}
		}
	}
	for name := range edits {
		source, err := udiff.ApplyBytes(before.Sources[name], edits[name])
		require.NoError(t, err, which)
		sources[name] = source
	}
	return sources
}

// typeCheck checks a package with some files replaced. It takes imports from the fixed module, which has retrykit.
func typeCheck(pkg *packages.Package, sources map[string][]byte, fixed *lint.Result) error {
	files := slices.DeleteFunc(slices.Clone(pkg.Syntax), func(f *ast.File) bool { return sources[pkg.Fset.File(f.FileStart).Name()] != nil })
	for name, source := range sources {
		replacement, err := parser.ParseFile(pkg.Fset, name, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		files = append(files, replacement)
	}
	config := types.Config{Importer: importer{fixed}}
	_, err := config.Check(pkg.PkgPath, pkg.Fset, files, nil)
	return err
}

type importer struct{ from *lint.Result }

func (i importer) Import(path string) (*types.Package, error) {
	for _, root := range i.from.Packages {
		if pkg := root.Imports[path]; pkg != nil {
			return pkg.Types, nil
		}
	}
	return nil, fmt.Errorf("the fixed module does not import %s", path)
}
