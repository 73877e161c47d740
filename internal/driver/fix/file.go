package fix

import (
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retrylint/retrylint/internal/driver/kitcopy"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/rewrite/kitpath"
)

// fixFile returns a file of the plan with as many of the findings fixed as do not overlap.
func (p *Plan) fixFile(name string, findings []lint.Finding, ownKit bool) (File, error) {
	source := p.Left.Sources[name]
	file, ok := p.Files[name]
	if !ok {
		file.Old = source
	}
	file.rounds++
	file.Fixed = slices.Clip(file.Fixed)

	var edits []udiff.Edit
	for _, f := range findings {
		if edits, ok = merge(edits, editsOf(f)); ok {
			file.Fixed = append(file.Fixed, f)
		}
	}
	var err error
	if file.New, err = rewrite(source, edits); err != nil {
		return File{}, err
	}

	if kit := kitpath.For(filepath.Dir(name)); ownKit && kit.Owner != "" {
		if file.kitNames = kitcopy.Uses(file.New, kit.Path); len(file.kitNames) > 0 {
			file.kit = kit.Owner
			_, err = kitcopy.PlanFor(file.kit, file.kitNames)
		}
	}
	return file, err
}

// planKits returns what the copies of retrykit need for the names that the files use, by module directory.
func planKits(files map[string]File) map[string][]kitcopy.Change {
	names := map[string][]string{}
	for _, file := range files {
		if file.kit != "" {
			names[file.kit] = append(names[file.kit], file.kitNames...)
		}
	}
	kits := map[string][]kitcopy.Change{}
	for moduleDir := range names {
		kits[moduleDir], _ = kitcopy.PlanFor(moduleDir, names[moduleDir]) // fixFile has seen it succeed
	}
	return kits
}
