package load

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/packages"
)

// Renew forgets what [Graph.Check] has made of some packages, and reads their files again with a new overlay.
// All other packages keep their types, so the list must hold every importer of a package in it.
// The packages must still have the files and imports that were listed.
func (g *Graph) Renew(pkgs []*Package, overlay map[string][]byte) {
	g.cfg.Overlay = overlay
	renewed := map[string]bool{}
	for _, p := range pkgs {
		listed := *p.Package // an earlier result may still refer to the original
		listed.Types, listed.Syntax, listed.TypesInfo, listed.IllTyped = nil, nil, nil, false
		listed.Errors = slices.DeleteFunc(slices.Clone(listed.Errors), func(e packages.Error) bool { return e.Kind != packages.ListError })
		*p = Package{Package: &listed, Deps: p.Deps, Named: p.Named, Std: p.Std, Sources: g.cfg.readAll(p.GoFiles)}
		for _, name := range p.GoFiles {
			renewed[name] = true
		}
	}

	// A file set only grows, so a new one takes over the files that are still in use.
	var kept []*token.File
	for file := range g.Fset.Iterate {
		if !renewed[file.Name()] {
			kept = append(kept, file)
		}
	}
	g.Fset = token.NewFileSet()
	g.Fset.AddExistingFiles(kept...)
}
