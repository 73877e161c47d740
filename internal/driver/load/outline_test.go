package load

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var outlines = map[string]string{
	"\nfunc f() {\n\tg(`}`, \"\\\"}\", '}') // }\n\t/* } */\n}\n":   "\nfunc f() {\n\n\n}\n",
	"\nfunc f(x struct{ a int }) interface{ m() } { return nil }\n": "\nfunc f(x struct{ a int }) interface{ m() } {}\n",
	"\nfunc f() *struct {\n\ta int\n} { return nil }\n":             "\nfunc f() *struct {\n\ta int\n} {}\n",
	"\nfunc f() mystruct { return 1 / 2 }\n":                        "\nfunc f() mystruct {}\n",
	"\nfunc asm()\nvar x = [...]int{1, 2}\n":                        "\nfunc asm()\nvar x = [...]int{1, 2}\n",
	"var x, y = [ ... ]struct{ a int }{{1}, {2}}, []int{3}\n":       "var x, y = [ ... ]struct{ a int }{{}, {}}, []int{}\n",
	"type t struct /* c */\n{ a int }\n":                            "type t struct /* c */\n{ a int }\n",
	"\nfunc asm(); var x = [...]int{1, 2}\n":                        "\nfunc asm(); var x = [...]int{1, 2}\n",
	"//go:build go1.22\n// Text.\nconst url = \"a:// b\"\n":         "//go:build go1.22\n\nconst url = \"a:// b\"\n",
	"\r\nfunc f() {\r\n\tg()\r\n}\r\n":                              "\r\nfunc f() {\n\n}\r\n",
}

func TestOutline(t *testing.T) {
	for source, want := range outlines {
		assert.Equal(t, want, string(outline([]byte(source))))
	}
}

func TestOutlineKeepsTheDeclarationsOfRealCode(t *testing.T) {
	for _, pkg := range []string{"net/http", "go/types", "runtime", "text/template/parse"} {
		names, err := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", pkg, "*.go"))
		require.NoError(t, err)
		require.NotEmpty(t, names)
		for _, name := range names {
			source, err := os.ReadFile(name)
			require.NoError(t, err)
			want, err := declarations(source)
			require.NoError(t, err)
			got, err := declarations(outline(source))
			require.NoError(t, err, name)
			require.Equal(t, want, got, name)
		}
	}
}

func FuzzOutline(f *testing.F) {
	for source := range outlines {
		f.Add("package p\n" + source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		got, err := declarations(outline([]byte(source)))
		if want, invalid := declarations([]byte(source)); invalid == nil {
			require.NoError(t, err)
			require.Equal(t, want, got)
		}
	})
}

type name struct {
	text string
	line int
}

// declarations lists the names outside function bodies and the elements of literals.
func declarations(source []byte) (names []name, err error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if id, ok := node.(*ast.Ident); ok {
			names = append(names, name{id.Name, fset.Position(id.Pos()).Line})
		}
		if literal, ok := node.(*ast.CompositeLit); ok {
			literal.Elts = nil
		}
		_, isBody := node.(*ast.BlockStmt)
		return !isBody
	})
	return names, nil
}
