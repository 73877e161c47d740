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

// checkEdits applies the fixes of a file as other hosts do: one alone and
// unformatted, as gopls does, and all in one go, as go vet and golangci-lint do.
func checkEdits(t *testing.T, before, after *lint.Result, file string) {
	var all []udiff.Edit
	findings := slices.DeleteFunc(findingsIn(before, file), func(f lint.Finding) bool { return !f.Fixable() })
	for _, f := range findings {
		edits := editsOf(f)
		alone, err := udiff.ApplyBytes(before.Sources[file], edits)
		require.NoError(t, err)
		which := fmt.Sprintf("the fix of %s on line %d, alone", f.Rule, f.Place.Line)
		require.NoError(t, typeCheck(f.Package, file, alone, after), which)
		formatted, err := format.Source(alone)
		require.NoError(t, err)
		assert.Equal(t, string(formatted), string(bytes.ReplaceAll(alone, []byte("\r\n"), []byte("\n"))), which)

		all = append(all, slices.DeleteFunc(edits, func(e udiff.Edit) bool { return slices.Contains(all, e) })...)
	}
	if len(findings) > 0 {
		together, err := udiff.ApplyBytes(before.Sources[file], all)
		require.NoError(t, err, "all fixes at once")
		assert.NoError(t, typeCheck(findings[0].Package, file, together, after), "all fixes at once")
	}
}

func editsOf(f lint.Finding) (edits []udiff.Edit) {
	for _, e := range f.Fix.Edits {
		edits = append(edits, e.Edit)
	}
	return edits
}

// typeCheck checks a package with one file replaced. It takes imports from the fixed module, which has retrykit.
func typeCheck(pkg *packages.Package, name string, source []byte, fixed *lint.Result) error {
	replacement, err := parser.ParseFile(pkg.Fset, name, source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	files := slices.DeleteFunc(slices.Clone(pkg.Syntax), func(f *ast.File) bool { return pkg.Fset.File(f.FileStart).Name() == name })
	config := types.Config{Importer: importer{fixed}}
	_, err = config.Check(pkg.PkgPath, pkg.Fset, append(files, replacement), nil)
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
