// Package baseline records the findings that a team has accepted for now, so that only new ones fail.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/retrylint/retrylint/internal/driver/atomicfile"
)

// The marks of a baseline file. Every release reads all versions up to its own.
const (
	formatName = "retrylint-baseline"
	version    = 2 // it adds the operation of an entry
)

// ErrDamaged is wrapped in the error for a file that was a baseline, but can no longer be read as one.
var ErrDamaged = errors.New("is damaged")

// A Baseline is a list of accepted findings.
type Baseline []Entry

type document struct {
	Format   string   `json:"format"`
	Version  int      `json:"version"`
	Findings Baseline `json:"findings"`
}

// Read reads a baseline file.
func Read(name string) (Baseline, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline: %w", err)
	}
	b, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("baseline %s %w", name, err)
	}
	return b, nil
}

func decode(data []byte) (Baseline, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	var doc document
	err = json.Unmarshal(data, &doc)
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return nil, fmt.Errorf("%w: it is empty", ErrDamaged)
	case !bytes.Contains(data, []byte(`"`+formatName+`"`)):
		return nil, fmt.Errorf(`is another kind of file: it lacks "format": %q`, formatName)
	case doc.Version > version:
		return nil, fmt.Errorf("has format version %d, and this retrylint reads up to %d; upgrade retrylint", doc.Version, version)
	case err != nil:
		return nil, fmt.Errorf("%w: %s", ErrDamaged, describe(data, err))
	case doc.Version < 1:
		return nil, fmt.Errorf(`%w: it has no "version"`, ErrDamaged)
	case doc.Findings == nil:
		return nil, fmt.Errorf(`%w: it has no "findings"`, ErrDamaged)
	}
	for i, e := range doc.Findings {
		if e.Package == "" || e.File == "" || e.Rule == "" || e.Code == "" {
			return nil, fmt.Errorf("%w: finding %d lacks its package, file, rule or code", ErrDamaged, i+1)
		}
	}
	return doc.Findings, nil
}

// describe says what stopped the JSON decoder, and on which line.
func describe(data []byte, err error) string {
	line := func(offset int64) int { return 1 + bytes.Count(data[:max(offset-1, 0)], []byte("\n")) }
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	switch conflict := bytes.Index(data, []byte("\n<<<<<<<")); {
	case conflict >= 0:
		return fmt.Sprintf("line %d: an unresolved merge conflict", line(int64(conflict)+2))
	case errors.As(err, &syntax):
		return fmt.Sprintf("line %d: %v", line(syntax.Offset), err)
	case errors.As(err, &mistyped):
		return fmt.Sprintf("line %d: %s cannot be a JSON %s", line(mistyped.Offset), cmp.Or(mistyped.Field, "it"), mistyped.Value)
	}
	return err.Error()
}

// Write replaces a file with the baseline. Entries are in an order that moving code does not change.
func (b Baseline) Write(name string) error {
	sorted := append(Baseline{}, b...)
	slices.SortStableFunc(sorted, func(x, y Entry) int {
		return cmp.Or(cmp.Compare(x.Package, y.Package), cmp.Compare(x.File, y.File),
			cmp.Compare(x.In, y.In), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Operation, y.Operation), cmp.Compare(x.Code, y.Code))
	})
	// A release that knows no operations would take such an entry for the whole finding. It can read any other baseline.
	needs := 1
	if slices.ContainsFunc(b, func(e Entry) bool { return e.Operation != "" }) {
		needs = version
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document{formatName, needs, sorted}); err != nil {
		return err
	}
	if err := atomicfile.Write(name, text.Bytes()); err != nil {
		return fmt.Errorf("cannot write the baseline %s: %w", name, err)
	}
	return nil
}
