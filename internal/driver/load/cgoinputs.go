package load

import (
	"bytes"
	"crypto/sha256"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
)

// CgoInputs returns hashes of what cgo makes of one of the user's packages, or nil if that does not import "C".
// A header anywhere on the include path can change its constants, and only cgo knows which it reads.
func (g *Graph) CgoInputs(p *Package) (inputs []string) {
	if !importsC(p.Sources) {
		return nil
	}
	compiled, err := g.compiled()
	if err != nil {
		return []string{err.Error()}
	}
	for _, listed := range compiled.Packages {
		if listed.ID != p.ID {
			continue
		}
		for _, name := range listed.CompiledGoFiles {
			source, _ := os.ReadFile(name) // parsing reports the error
			sum := sha256.Sum256(bytes.ReplaceAll(source, []byte(p.Dir), nil))
			inputs = append(inputs, string(sum[:]))
		}
	}
	return inputs
}

func importsC(sources map[string][]byte) bool {
	isC := func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }
	for name, source := range sources {
		if !bytes.Contains(source, []byte(`"C"`)) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err == nil && slices.ContainsFunc(file.Imports, isC) {
			return true
		}
	}
	return false
}
