package cli

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"strconv"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/settings"
)

// Nine in ten of the packages that go vet hands to a tool are standard ones and dependencies, of which it wants only
// the facts. Package unitchecker would type-check each in full. Here a standard package is not even parsed, and of a
// dependency only those functions are checked that the analysis will run.

// A vetFact is an element of a file of facts. It mirrors a private type of unitchecker's, which reads the file later.
type vetFact struct {
	PkgPath string
	Fact    analysis.Fact
}

// isForeign reports whether go vet wants only the facts of a package, and it is not the user's.
func isForeign(unit *unitchecker.Config) bool {
	module := moduleOf(unit)
	return unit.VetxOnly && unit.ImportPath != "command-line-arguments" && (module.Path == "" || module.Version != "")
}

func moduleOf(unit *unitchecker.Config) analysis.Module {
	return analysis.Module{Path: unit.ModulePath, Version: unit.ModuleVersion} // Go 1.26 has no Config.Module
}

// writeForeignFacts does all that go vet wants for a foreign package.
func writeForeignFacts(unit *unitchecker.Config) error {
	var data bytes.Buffer
	if moduleOf(unit).Path != "" {
		gob.Register(new(finding.Fact))
		dependency, err := readDependency(unit)
		if err != nil {
			return err
		}
		if err := gob.NewEncoder(&data).Encode([]vetFact{{unit.ImportPath, dependency.Fact()}}); err != nil {
			return err
		}
	}
	return os.WriteFile(unit.VetxOutput, data.Bytes(), 0o666)
}

func readDependency(unit *unitchecker.Config) (*finding.Dependency, error) {
	fset := token.NewFileSet()
	var files []*ast.File
	d := &finding.Dependency{Path: unit.ImportPath, Imports: map[string]*finding.Fact{}, Settings: new(settings.Settings)}
	for _, name := range unit.GoFiles {
		file, err := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files, d.Name = append(files, file), file.Name.Name
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			d.Imports[path] = nil
		}
	}
	for path := range d.Imports {
		fact, err := readFact(unit.PackageVetx[unit.ImportMap[path]])
		if err != nil {
			return nil, fmt.Errorf("the facts of %s: %w", path, err)
		}
		d.Imports[path] = fact
	}

	d.Parse = func() []*ast.File { return files }
	d.Check = func(files []*ast.File) (finding.Syntax, bool) {
		exportData := func(path string) (io.ReadCloser, error) { return os.Open(unit.PackageFile[unit.ImportMap[path]]) }
		config := types.Config{
			Importer:  importer.ForCompiler(fset, unit.Compiler, exportData),
			Sizes:     types.SizesFor("gc", build.Default.GOARCH),
			GoVersion: unit.GoVersion,
		}
		pkg, info := load.CheckPart(config, fset, unit.ImportPath, files)
		return finding.Syntax{Fset: fset, Pkg: pkg, Files: files, Info: info}, pkg != nil
	}
	return d, nil
}

// readFact returns the fact in a file, or nil if there is none.
func readFact(name string) (*finding.Fact, error) {
	if name == "" {
		return nil, nil
	}
	data, err := os.ReadFile(name)
	if err != nil || len(data) == 0 {
		return nil, err
	}
	var facts []vetFact
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&facts); err != nil {
		return nil, err
	}
	return facts[0].Fact.(*finding.Fact), nil // the analyzer exports one fact, of this type
}
