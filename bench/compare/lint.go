package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"
)

// A result is what one binary made of one checkout.
type result struct {
	Findings []finding
	Partial  []string // the functions that were skipped or judged in part, each with the reason
	Errors   []string // the packages that failed, each with the reason
	CPU      float64  // seconds, with those of the go command
}

type finding struct {
	place
	Message string
}

// A place identifies a finding across binaries, which may word it differently.
type place struct {
	Rule, File string
	Line       int
}

// A linter runs one binary.
type linter struct {
	program string
	saved   string // the folder of this binary's results, or "" if none are kept
}

func newLinter(program, saved string) (*linter, error) {
	program, err := filepath.Abs(program)
	if err != nil {
		return nil, err
	}
	code, err := os.ReadFile(program)
	if err != nil {
		return nil, err
	}
	if saved == "" {
		return &linter{program: program}, nil
	}
	sum := sha256.Sum256(code)
	saved = filepath.Join(saved, fmt.Sprintf("%x", sum[:6]))
	return &linter{program, saved}, os.MkdirAll(saved, 0o755)
}

// lint returns the saved result for a checkout, or else makes it.
func (l *linter) lint(checkout string) (*result, error) {
	if l.saved == "" {
		return l.run(checkout)
	}
	file := filepath.Join(l.saved, filepath.Base(checkout)+".json")
	data, err := os.ReadFile(file)
	if err == nil {
		r := new(result)
		return r, json.Unmarshal(data, r)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	r, err := l.run(checkout)
	if err != nil {
		return nil, err
	}
	if data, err = json.MarshalIndent(r, "", "\t"); err != nil {
		return nil, err
	}
	return r, atomic.WriteFile(file, bytes.NewReader(data))
}

// run lints every module of a checkout, with no cache.
func (l *linter) run(checkout string) (*result, error) {
	root, err := filepath.Abs(checkout)
	if err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(l.program, "-json", "-v", "-modules", "./...")
	cmd.Dir, cmd.Stdout, cmd.Stderr = root, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), "RETRYLINT_CACHE=off")
	// Findings make it exit with an error too, so its output must tell whether it did the job.
	if err := cmd.Run(); cmd.ProcessState == nil {
		return nil, err
	}
	r := parse(root, stdout.Bytes(), stderr.String())
	r.CPU = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	return r, nil
}

var (
	position = regexp.MustCompile(`^(.*):(\d+):\d+$`)
	partial  = regexp.MustCompile(`(?m)\b(analysed .* only in part|skipped [^:;\n]*): .*$`)
)

// parse reads the output of retrylint -json -v.
func parse(root string, stdout []byte, stderr string) *result {
	r := &result{Partial: partial.FindAllString(stderr, -1)}
	var packages map[string]map[string]json.RawMessage
	if err := json.Unmarshal(stdout, &packages); err != nil {
		r.Errors = []string{firstLine(cmp.Or(stderr, err.Error()))}
		return r
	}
	for path, byRule := range packages {
		for rule, entry := range byRule {
			// An entry is either a list of findings or an error.
			var diagnostics []struct{ Posn, Message string }
			if json.Unmarshal(entry, &diagnostics) != nil {
				var failure struct{ Error string }
				_ = json.Unmarshal(entry, &failure) // the package's name is worth listing even with no reason
				r.Errors = append(r.Errors, path+": "+firstLine(failure.Error))
				continue
			}
			for _, d := range diagnostics {
				at := place{Rule: rule, File: d.Posn}
				if parts := position.FindStringSubmatch(d.Posn); parts != nil {
					at.File = strings.TrimPrefix(parts[1], root+string(filepath.Separator))
					at.Line, _ = strconv.Atoi(parts[2])
				}
				r.Findings = append(r.Findings, finding{at, d.Message})
			}
		}
	}
	slices.SortFunc(r.Findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	slices.Sort(r.Errors)
	r.Errors = slices.Compact(r.Errors)
	return r
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
