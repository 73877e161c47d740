package main

import (
	"fmt"
	"os"
	"strings"
)

// A bug is one row of a list.
type bug struct {
	repo          string
	before, after string   // the commits around the repair
	packages      []string // the patterns to lint, in the module of the first file
	files         []string // where a finding of this bug could rightly stand
	functions     []string // in those files, as Name or Type.Name
	rules         []string // any one of them catches the bug
}

// readBugs reads a list. Its columns are repo, before, after, packages, files, functions, rules, report and
// summary, under a header. Spaces separate the items within a column.
func readBugs(name string) ([]bug, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var bugs []bug
	for i, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		row := strings.Split(line, "\t")
		if len(row) != 9 {
			return nil, fmt.Errorf("%s:%d: %d columns, and not 9", name, i+2, len(row))
		}
		for column, text := range row {
			if strings.TrimSpace(text) == "" {
				return nil, fmt.Errorf("%s:%d: column %d is empty", name, i+2, column+1)
			}
		}
		bugs = append(bugs, bug{
			repo:      row[0],
			before:    row[1],
			after:     row[2],
			packages:  strings.Fields(row[3]),
			files:     strings.Fields(row[4]),
			functions: strings.Fields(row[5]),
			rules:     strings.Fields(row[6]),
		})
	}
	return bugs, nil
}
