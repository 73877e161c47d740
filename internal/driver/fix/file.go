package fix

import (
	"bytes"
	"errors"
	"slices"
	"strconv"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retrylint/retrylint/internal/driver/kitcopy"
	"github.com/retrylint/retrylint/internal/driver/lint"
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

	module := findings[0].Package.Module
	if ownKit && bytes.Contains(file.New, []byte(strconv.Quote(module.Path+"/"+kitcopy.Dir))) {
		file.kit = module.Dir
		_, err = planKit(file.kit)
	}
	return file, err
}

// planKit returns what the module's copy of retrykit needs. A copy that the user has edited is used as it is.
func planKit(moduleDir string) ([]kitcopy.Change, error) {
	changes, err := kitcopy.Plan(moduleDir)
	if errors.Is(err, kitcopy.ErrEdited) {
		return nil, nil
	}
	return changes, err
}
