package edit

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
)

// addable are the packages that fixes may have to import, the commonest first. The empty path stands for retrykit.
var addable = []string{"", "time", "fmt", "errors", "context", "net/http", "google.golang.org/grpc/codes", "google.golang.org/grpc/status"}

// addImportApart is addImport for golangci-lint, which drops an edit that several fixes make only if nothing comes between the
// copies. Two imports that two fixes each add at one offset would be added twice. So each import of a file has an offset of its own:
// its usual one, unless a commoner import that the file lacks would go there too. Then it gets a declaration of its own.
func (b *Builder) addImportApart(file *ast.File, importPath, spec string) {
	var taken []token.Pos
	spare := b.spareOffsets(file)
	for _, other := range addable {
		other = cmp.Or(other, b.kitAt(file.Pos()).Path)
		present := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return pathOf(spec) == other })
		if present && other != importPath {
			continue
		}
		usual := b.offsetsOfImport(file, other)
		fits := !slices.ContainsFunc(usual, func(pos token.Pos) bool { return slices.Contains(taken, pos) })
		switch {
		case fits && other == importPath:
			b.addImport(file, importPath, spec)
			return
		case fits:
			taken = append(taken, usual...)
		case len(spare) > 0 && other == importPath:
			b.Insert(spare[0], "import "+spec+"\n")
			return
		case len(spare) > 0:
			spare = spare[1:]
		}
	}
	b.Spoil()
}

// offsetsOfImport returns those at which addImport would insert text.
func (b *Builder) offsetsOfImport(file *ast.File, importPath string) (offsets []token.Pos) {
	trial := b.Afresh()
	trial.addImport(file, importPath, strconv.Quote(importPath))
	for _, e := range trial.edits {
		if e.Pos == e.End {
			offsets = append(offsets, e.Pos)
		}
	}
	return offsets
}

// spareOffsets returns the starts of the empty lines after a file's package clause and after its imports, which addImport leaves alone.
func (b *Builder) spareOffsets(file *ast.File) (offsets []token.Pos) {
	ends := []token.Pos{file.Name.End()}
	for _, decl := range file.Decls {
		if d, ok := decl.(*ast.GenDecl); ok && d.Tok == token.IMPORT && d.Rparen.IsValid() {
			ends = append(ends, d.End())
		}
	}
	for _, end := range slices.Backward(ends) {
		if line := b.NextLine(end); b.LineEnd(line) == line {
			offsets = append(offsets, line)
		}
	}
	return offsets
}
