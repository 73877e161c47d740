package ir

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func lower(t *testing.T, source string) *Directory {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, 0)
	require.NoError(t, err)
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Instances: map[*ast.Ident]types.Instance{},
	}
	pkg, err := new(types.Config).Check("example.com/p.v2", fset, []*ast.File{file}, info)
	require.NoError(t, err)
	return NewDirectory(Lower(fset, pkg, []*ast.File{file}, info, func(name string) bool { return strings.Contains(strings.ToLower(name), "idempoten") }), false)
}

func TestEachLoopKnowsItsStatement(t *testing.T) {
	dir := lower(t, `package p
func try() bool
func F() {
	for range 2 {
		for range 3 {
			try()
		}
	}
again:
	if !try() {
		goto again
	}
}`)
	var lines []int32
	for _, b := range dir.ByName[Qualify(dir.Path, "F")].Blocks {
		if b.Loop != nil {
			lines = append(lines, b.Source.Line)
		}
	}
	slices.Sort(lines)
	assert.Equal(t, []int32{4, 5, 9}, lines)
}

func TestDirectoryTellsHowAPlaceIsWritten(t *testing.T) {
	dir := lower(t, `package p
type T struct{ fixed, changed int }
var limit = 3
func New(n int) *T { return &T{fixed: n} }
func (t *T) Bump() { t.changed++; limit = 4 }`)
	place := func(name string) *Place { return dir.Places[Qualify(dir.Path, name)] }
	assert.False(t, place("T.fixed").Mutated)
	assert.True(t, place("T.changed").Mutated)
	assert.Equal(t, []Const{{Num: 3}, {Num: 4}}, place("limit").Consts)
	assert.Len(t, dir.Makers[Qualify(dir.Path, "T")], 1)
}

func TestSplitUndoesQualify(t *testing.T) {
	for _, path := range []string{"time", "net/http", "gopkg.in/yaml.v3", "example.com"} {
		gotPath, rest := Split("*" + Qualify(path, "T.M"))
		assert.Equal(t, []string{path, "T.M"}, []string{gotPath, rest})
	}
}
