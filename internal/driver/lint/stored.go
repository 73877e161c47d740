package lint

import (
	"bytes"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/rewrite/kitpath"
)

// The cache holds up to three things of a package, each under its own key:
//
//   - its report, which is all that a run needs of a package that has not changed;
//   - its code, for the analysis of an importer that has;
//   - its types, to check such an importer without parsing all below it.
//
// The analysis runs the bodies of callees, so a change to a package changes the keys of all above it.

// makeKeys gives each package a key for its files, and the files of all below it.
func (r *runner) makeKeys() {
	if r.Cache == nil {
		return
	}
	var hashing errgroup.Group
	hashing.SetLimit(runtime.GOMAXPROCS(0))
	for _, n := range r.nodes {
		hashing.Go(func() error {
			n.key = n.key.With(r.graph.Inputs(n.Package)...).With(r.graph.CgoInputs(n.Package)...).With(strconv.FormatBool(n.Own()))
			return nil
		})
	}
	_ = hashing.Wait()          // none fails
	kits := map[string]string{} // by module
	for _, n := range r.nodes {
		if n.Named && n.Module != nil {
			if kits[n.Module.Path] == "" {
				kits[n.Module.Path] = kitpath.For(n.Dir).Path
			}
			n.kit = kits[n.Module.Path]
		}
		var more []string
		for _, dep := range n.deps {
			more = append(more, string(dep.key[:]))
		}
		for name := range n.Sources {
			if r.Settings.Excludes(name) {
				more = append(more, filepath.Base(name))
			}
		}
		slices.Sort(more)
		n.key = n.key.With(more...)
	}
}

func (*runner) typesKey(n *node) cache.Key { return n.key.With("types") }

func (r *runner) codeKey(n *node) cache.Key { return n.key.With("code", r.Settings.CodeDigest()) }

func (r *runner) reportKey(n *node) cache.Key {
	key := r.codeKey(n).With("report", r.Settings.Digest(), n.kit)
	for _, a := range r.Analyzers {
		key = key.With(a.Name)
	}
	return key
}

// lookUp takes what it can from the cache, and marks the other packages as stale.
func (r *runner) lookUp() {
	below := map[*node]bool{} // some stale package
	for _, n := range slices.Backward(r.nodes) {
		if n.Named && !r.Live {
			if data, ok := r.Cache.Get(r.reportKey(n)); ok {
				n.report = decodeReport(data, n.Dir)
			}
			if n.report != nil && n.report.Beside != n.beside() {
				n.report = nil
			}
		}
		n.stale = n.Named && n.report == nil
		if below[n] && n.Own() && !n.stale {
			var ok bool
			n.code, ok = r.Cache.Get(r.codeKey(n))
			n.stale = !ok
		}
		for _, dep := range n.deps {
			below[dep] = below[dep] || below[n] || n.stale
		}
	}
}

// importTypes takes from the cache the types that the stale packages need, if it has them all.
// It returns how many packages are left to check.
func (r *runner) importTypes() (left int) {
	// A package above a checked one must see that one's new types, so it is checked too. So is a variant for tests,
	// as stored types would not tell it from the package that it stands for. One of the user's own
	// that the cache lacks costs little, since the types of its imports are stored. Any other costs all below it.
	checked, stored := map[*node]bool{}, map[*node][]byte{}
	for _, n := range r.reach(func(*node) bool { return true }) {
		checked[n] = n.stale || n.ForTest != "" || slices.ContainsFunc(n.deps, func(dep *node) bool { return checked[dep] })
		if n.Own() && !checked[n] {
			stored[n], _ = r.Cache.Get(r.typesKey(n))
			checked[n] = stored[n] == nil
		}
	}
	needed := r.reach(func(n *node) bool { return checked[n] })
	exported := map[*load.Package][]byte{}
	for _, n := range needed {
		if checked[n] || n.PkgPath == "unsafe" {
			continue
		}
		if stored[n] == nil {
			stored[n], _ = r.Cache.Get(r.typesKey(n))
		}
		if exported[n.Package] = stored[n]; stored[n] == nil {
			return len(checked)
		}
	}
	fork := r.graph.Fork()
	if r.graph.Import(exported) != nil {
		return len(checked)
	}
	r.source = fork
	return len(needed) - len(exported)
}

// reach returns the stale packages, and those that they import through some kind of package, dependencies first.
func (r *runner) reach(through func(*node) bool) (reached []*node) {
	imported := map[*node]bool{}
	for _, n := range slices.Backward(r.nodes) {
		if n.stale || imported[n] {
			reached = append(reached, n)
			for _, dep := range n.deps {
				imported[dep] = imported[dep] || through(n)
			}
		}
	}
	slices.Reverse(reached)
	return reached
}

// store keeps what has been worked out for a package.
func (r *runner) store(n *node) {
	if r.Cache == nil {
		return
	}
	r.Cache.Put(r.codeKey(n), n.code)
	if n.report != nil {
		n.report.Beside = n.beside()
		if data, err := n.report.encode(n.Dir); err == nil {
			r.Cache.Put(r.reportKey(n), data) // the key may hold a report for other files beside it
		}
	}
}

// storeTypes keeps the types that one of the user's packages would need if it were edited: those of its imports.
func (r *runner) storeTypes(n *node) {
	for _, dep := range n.deps {
		if n.Own() && dep.ForTest == "" && dep.PkgPath != "unsafe" && dep.sound() {
			dep.exported.Do(func() { r.Cache.Fill(r.typesKey(dep), dep.Export) })
		}
	}
}

// A report is what the analysis has to say of one package.
type report struct {
	Diagnostics []Diagnostic
	Operations  []call
	Repeats     []repeat
	Writes      []Write
	Declared    []string
	Skips       []Skip
	Beside      cache.Key
}

// beside returns a key for the other Go files in the directory of a package with findings, since fixes spare the names in those.
func (n *node) beside() (key cache.Key) {
	if len(n.report.Diagnostics) == 0 {
		return key
	}
	entries, _ := os.ReadDir(n.Dir) // nor can a fix read what fails here
	for _, entry := range entries {
		if name := filepath.Join(n.Dir, entry.Name()); filepath.Ext(name) == ".go" && n.Sources[name] == nil {
			source, _ := os.ReadFile(name)
			key = key.With(string(source))
		}
	}
	return key
}

// renamed returns a copy of the report with other names for its files.
func (rep report) renamed(rename func(string) string) *report {
	rep.Diagnostics, rep.Skips = slices.Clone(rep.Diagnostics), slices.Clone(rep.Skips)
	rep.Repeats, rep.Operations, rep.Writes = slices.Clone(rep.Repeats), slices.Clone(rep.Operations), slices.Clone(rep.Writes)
	var names []*string
	for i := range rep.Operations {
		op := &rep.Operations[i]
		names = append(names, &op.Place.File, &op.Position.Filename, &op.End.Filename)
	}
	for i := range rep.Writes {
		names = append(names, &rep.Writes[i].Position.Filename)
	}
	for i := range rep.Repeats {
		names = append(names, &rep.Repeats[i].Place.File)
	}
	for i := range rep.Diagnostics {
		d := &rep.Diagnostics[i]
		names = append(names, &d.Place.File, &d.Position.Filename, &d.End.Filename)
		if d.Fix != nil {
			d.Fix = &Fix{d.Fix.Message, slices.Clone(d.Fix.Edits)}
			for j := range d.Fix.Edits {
				names = append(names, &d.Fix.Edits[j].File)
			}
		}
	}
	for i := range rep.Skips {
		names = append(names, &rep.Skips[i].Position.Filename)
	}
	for _, name := range names {
		if *name != "" {
			*name = rename(*name)
		}
	}
	return &rep
}

// encode names files from the package's directory, so that the report holds in any checkout.
func (rep report) encode(dir string) (_ []byte, err error) {
	portable := rep.renamed(func(name string) string {
		rel, relErr := filepath.Rel(dir, name)
		if relErr != nil || !filepath.IsLocal(rel) {
			err = errors.New("a //line comment names a file elsewhere, which may or may not move with the package")
		}
		return rel
	})
	var data bytes.Buffer
	err = errors.Join(err, gob.NewEncoder(&data).Encode(portable))
	return data.Bytes(), err
}

func decodeReport(data []byte, dir string) *report {
	var rep report
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&rep) != nil {
		return nil
	}
	return rep.renamed(func(name string) string { return filepath.Join(dir, name) })
}
