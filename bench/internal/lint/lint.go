// Package lint runs a retrylint binary and reads its output, for the commands that measure one.
package lint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Result is what one binary made of one checkout.
type Result struct {
	Findings []Finding
	Partial  []string // the functions that were skipped or judged in part, each with the reason
	Errors   []string // the packages that failed, each with the reason
	CPU      float64  // seconds, with those of the go command
}

// A Finding is one diagnostic.
type Finding struct {
	Place
	Message string
}

// A Place identifies a finding across binaries, which may word it differently.
type Place struct {
	Rule string
	File string // relative to the checkout, with slashes
	Line int
}

// Run runs the binary with no cache in dir, which is relative to the checkout. The arguments follow -json and -v.
func Run(binary, checkout, dir string, args ...string) (*Result, error) {
	root, err := filepath.Abs(checkout)
	if err != nil {
		return nil, err
	}
	binary, err = exec.LookPath(binary)
	if err != nil {
		return nil, err
	}
	binary, err = filepath.Abs(binary)
	if err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(binary, append([]string{"-json", "-v"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Join(root, dir), &stdout, &stderr
	cmd.Env = append(cmd.Environ(), "RETRYLINT_CACHE=off")
	err = cmd.Run()
	// Findings make it exit with an error too, so its output must tell whether it did the job.
	if cmd.ProcessState == nil {
		return nil, err
	}
	r := Parse(root, stdout.Bytes(), stderr.String())
	r.CPU = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	return r, nil
}

// ModuleOf returns the directory of the module that holds a file. Both are relative to the checkout.
func ModuleOf(checkout, file string) string {
	dir := filepath.Dir(file)
	for dir != filepath.Dir(dir) {
		_, err := os.Stat(filepath.Join(checkout, dir, "go.mod"))
		if err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

var (
	position = regexp.MustCompile(`^(.*):(\d+):\d+$`)
	partial  = regexp.MustCompile(`(?m)\b(analysed .* only in part|skipped [^:;\n]*): .*$`)
)

// Parse reads the output of retrylint -json -v for the checkout at root.
func Parse(root string, stdout []byte, stderr string) *Result {
	r := &Result{Partial: partial.FindAllString(stderr, -1)}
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
				at := Place{Rule: rule, File: d.Posn}
				if parts := position.FindStringSubmatch(d.Posn); parts != nil {
					at.File = filepath.ToSlash(strings.TrimPrefix(parts[1], root+string(filepath.Separator)))
					at.Line, _ = strconv.Atoi(parts[2])
				}
				r.Findings = append(r.Findings, Finding{at, d.Message})
			}
		}
	}
	slices.SortFunc(r.Findings, func(a, b Finding) int {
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
