package fix

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/kitcopy"
	"github.com/retrylint/retrylint/internal/rewrite/kitpath"
)

// with returns a plan that adds to p as many of some fixes as do not overlap.
func (pl *planner) with(p *Plan, fixes []fix) (*Plan, error) {
	next, all := &Plan{Files: map[string]File{}}, edits{}
	maps.Copy(next.Files, p.Files)
	for _, f := range fixes {
		for _, name := range f.files() {
			if err := within(f.Package.Module.Dir, name); err != nil {
				return nil, err
			}
		}
		if all.merge(f.edits) {
			file := next.Files[f.home()]
			file.Fixed = append(slices.Clip(file.Fixed), f.Finding)
			next.Files[f.home()] = file
		}
	}
	for name, edits := range all {
		file, source := next.Files[name], p.Left.Sources[name]
		if file.rounds++; file.Old == nil {
			file.Old = source
		}
		var err error
		if file.New, err = rewrite(source, edits); err != nil {
			return nil, err
		}
		if kit := kitpath.For(filepath.Dir(name)); pl.OwnKit && kit.Owner != "" {
			if file.kitNames = kitcopy.Uses(file.New, kit.Path); len(file.kitNames) > 0 {
				file.kit = kit.Owner
			}
		}
		next.Files[name] = file
	}
	return next, next.planKits(pl.Unsaved)
}

// planKits works out what the copies of retrykit need for the names that the files use.
func (p *Plan) planKits(unsaved map[string][]byte) (err error) {
	names := map[string][]string{}
	for _, file := range p.Files {
		if file.kit != "" {
			names[file.kit] = append(names[file.kit], file.kitNames...)
		}
	}
	p.Kits = map[string][]kitcopy.Change{}
	for moduleDir := range names {
		if err := within(moduleDir, filepath.Join(moduleDir, kitpath.Dir)); err != nil {
			return err
		}
		if p.Kits[moduleDir], err = kitcopy.PlanFor(moduleDir, names[moduleDir], unsaved); err != nil {
			return err
		}
	}
	return nil
}

// within fails if a symbolic link leads a path, which need not exist yet, out of its module.
func within(moduleDir, name string) error {
	target, err := filepath.EvalSymlinks(name)
	if errors.Is(err, fs.ErrNotExist) && name != moduleDir {
		return within(moduleDir, filepath.Dir(name))
	}
	root, rootErr := filepath.EvalSymlinks(moduleDir)
	if err := errors.Join(err, rootErr); err != nil {
		return err
	}
	if rel, err := filepath.Rel(root, target); err != nil || !filepath.IsLocal(rel) {
		return fmt.Errorf("%s is a link to %s, outside the module", filepath.Base(name), target)
	}
	return nil
}
