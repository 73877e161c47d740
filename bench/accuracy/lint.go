package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

type finding struct {
	rule, file string
	line       int
	message    string
}

var position = regexp.MustCompile(`^(.*):(\d+):\d+$`)

// lint runs the binary in each module of a project that has a labelled file.
func lint(binary, root string, labels []label) (found []finding, err error) {
	if root, err = filepath.Abs(root); err != nil {
		return nil, err
	}
	if binary, err = exec.LookPath(binary); err == nil {
		binary, err = filepath.Abs(binary)
	}
	if err != nil {
		return nil, err
	}
	for _, module := range modules(root, labels) {
		cmd := exec.Command(binary, "-json", "./...")
		cmd.Dir = module
		out, failure := cmd.Output() // findings, too, make it exit with an error
		// In place of the findings, a package that does not load has an object, which is passed over.
		var packages map[string]map[string]json.RawMessage
		if err := json.Unmarshal(out, &packages); err != nil {
			return nil, cmp.Or(failure, err)
		}
		for _, byRule := range packages {
			for _, rule := range rules {
				var diagnostics []struct{ Posn, Message string }
				_ = json.Unmarshal(byRule[rule], &diagnostics)
				for _, d := range diagnostics {
					at := position.FindStringSubmatch(d.Posn)
					if at == nil {
						return nil, fmt.Errorf("a finding at %q", d.Posn)
					}
					file, _ := filepath.Rel(root, at[1])
					line, _ := strconv.Atoi(at[2])
					found = append(found, finding{rule, filepath.ToSlash(file), line, d.Message})
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.file, b.file), a.line-b.line, cmp.Compare(a.rule, b.rule))
	})
	return slices.Compact(found), nil
}

func modules(root string, labels []label) []string {
	dirs := map[string]bool{}
	for _, l := range labels {
		dir := filepath.Dir(filepath.Join(root, l.file))
		for _, err := os.Stat(filepath.Join(dir, "go.mod")); err != nil && len(dir) > len(root); _, err = os.Stat(filepath.Join(dir, "go.mod")) {
			dir = filepath.Dir(dir)
		}
		dirs[dir] = true
	}
	return slices.Sorted(maps.Keys(dirs))
}
