package load

import (
	"bytes"
	"crypto/sha256"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
)

// Inputs lists all that the types of a package depend on, but for its imports. It is the same in any checkout.
func (g *Graph) Inputs(p *Package) []string {
	e := g.cfg.env
	inputs := []string{e.GOVERSION, e.GOOS, e.GOARCH, e.CC, e.CFlags, e.CPPFlags, p.ID, p.Name}
	for m := p.Module; m != nil; m = m.Replace {
		if inputs = append(inputs, "module", m.Version, m.GoVersion); m == p.Module || m.Version != "" {
			inputs = append(inputs, m.Path) // and not the directory of a replacement
		}
	}
	// What has a version never changes. Not to read it saves most of the time of a run that finds all in the cache.
	released := p.Std && strings.HasPrefix(e.GOVERSION, "go") && !strings.Contains(e.GOVERSION, "devel") ||
		p.Module != nil && p.Module.Version != "" && within(e.GOMODCACHE, p.Dir)
	for _, name := range slices.Concat(p.GoFiles, p.OtherFiles) {
		inputs = append(inputs, filepath.Base(name))
		if released {
			inputs = append(inputs, strconv.FormatInt(sizeOf(name), 10))
		} else if source, err := g.ReadFile(p, name); err == nil { // parsing reports the error
			sum := sha256.Sum256(source)
			inputs = append(inputs, string(sum[:]))
		}
	}
	return inputs
}

func sizeOf(name string) int64 {
	info, err := os.Stat(name)
	if err != nil {
		return 0 // parsing reports the error
	}
	return info.Size()
}

// Export encodes the types of a checked package, with all that they refer to. It leaves out positions, and so paths.
func (p *Package) Export() ([]byte, error) {
	var data bytes.Buffer
	err := gcexportdata.Write(&data, token.NewFileSet(), p.Types)
	return data.Bytes(), err
}

// Import gives packages the types that Export has encoded, so that neither they nor their imports get checked.
// No package that is checked may lie below one of them: its types would exist twice. On an error, it does nothing.
func (g *Graph) Import(exported map[*Package][]byte) error {
	universe := map[string]*types.Package{}
	for _, p := range g.Packages {
		if data, ok := exported[p]; ok {
			if _, err := gcexportdata.Read(bytes.NewReader(data), g.Fset, universe, p.PkgPath); err != nil {
				return err
			}
		}
	}
	for p := range exported {
		p.checked.Do(func() { p.Fset, p.Types = g.Fset, universe[p.PkgPath] })
	}
	return nil
}
