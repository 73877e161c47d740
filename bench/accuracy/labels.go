package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A label tells which rules must and may report in one function.
type label struct {
	file, function string
	first, last    int
	must, may      []string
}

// readLabels returns those of a file, by project. Its columns are repo, commit,
// file, first_line, last_line, function, shape, must, may and why, under a header.
func readLabels(name string) (map[string][]label, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	rulesIn := func(column string) []string {
		return strings.FieldsFunc(column, func(r rune) bool { return r == ',' || r == '-' })
	}
	labels := map[string][]label{}
	for i, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		row := strings.Split(line, "\t")
		if len(row) != 10 {
			return nil, fmt.Errorf("%s:%d: %d columns, and not 10", name, i+2, len(row))
		}
		l := label{file: row[2], function: row[5], must: rulesIn(row[7]), may: rulesIn(row[8])}
		if l.first, err = strconv.Atoi(row[3]); err == nil {
			l.last, err = strconv.Atoi(row[4])
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+2, err)
		}
		labels[row[0]] = append(labels[row[0]], l)
	}
	return labels, nil
}
