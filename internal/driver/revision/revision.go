// Package revision shows the code of a git revision to the go command, and leaves the work tree alone.
package revision

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/settings"
)

// absent stands for a Go file that the revision lacks, since an overlay cannot remove one.
const absent = "//go:build retrylint_absent\n\npackage absent\n"

// fetched matches the files that CI may have put into the work tree for the go
// command: a vendor directory, or a module cache in a hidden one. The revision needs them too.
var fetched = regexp.MustCompile(`(^|/)(vendor|[._][^/]*)/`)

// Overlay returns the files that turn the work tree around dir into a revision, by absolute name.
// What git ignores stays as it is, as do submodules: a checkout would lack generated code, and then not load.
func Overlay(dir, rev string) (map[string][]byte, error) {
	up, err := git(dir, "", "rev-parse", "--show-cdup")
	if err != nil {
		return nil, err
	}
	root := climb(dir, strings.Count(up, ".."))
	tree, err := resolve(root, rev)
	if err != nil {
		return nil, err
	}
	// Unlike git diff, this writes no index. It may list a file that is only touched, which does no harm.
	changed, err := git(root, "", "diff-index", "-z", "--no-renames", "--relative", tree, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := git(root, "", "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}

	overlay := map[string][]byte{}
	hide := func(name string) {
		if strings.HasSuffix(name, ".go") {
			overlay[filepath.Join(root, name)] = []byte(absent)
		}
	}
	for _, name := range fields(untracked) {
		if !fetched.MatchString(name) {
			hide(name)
		}
	}
	var names, blobs []string
	for change := range slices.Chunk(fields(changed), 2) { // ":oldmode newmode oldblob newblob status", and the name
		switch old := strings.Fields(change[0]); {
		case old[0] == ":000000":
			hide(change[1])
		case strings.HasPrefix(old[0], ":100") && !pinned(filepath.Join(root, change[1])): // neither a link nor a submodule
			names, blobs = append(names, change[1]), append(blobs, old[2])
		}
	}
	contents, err := read(root, blobs)
	for i, content := range contents {
		overlay[filepath.Join(root, names[i])] = content
	}
	return overlay, err
}

// climb returns the directory some levels above dir, or a link on the way there. The go
// command spells names as dir does, so what lies above the target of a link is out of its reach.
func climb(dir string, levels int) string {
	for range levels {
		if _, err := os.Readlink(dir); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// pinned reports whether a file must stay as it is today. The go command reads
// vendor/modules.txt from the disk, whatever the overlay, and refuses a go.mod that differs from it.
func pinned(file string) bool {
	name := filepath.Base(file)
	return (name == "go.mod" || name == "go.work") && settings.Above(filepath.Dir(file), "vendor/modules.txt") != ""
}

// resolve returns the id of a revision's tree.
func resolve(root, rev string) (string, error) {
	if tree, err := git(root, "", "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{tree}"); err == nil {
		return strings.TrimSpace(tree), nil
	}
	if shallow, _ := git(root, "", "rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
		return "", fmt.Errorf("this clone is shallow, and lacks the revision %q; fetch it, as with git fetch --unshallow, or fetch-depth: 0 in actions/checkout", rev)
	}
	return "", fmt.Errorf("git knows no revision %q", rev)
}

// read returns the contents of blobs.
func read(root string, blobs []string) (contents [][]byte, err error) {
	if len(blobs) == 0 {
		return nil, nil
	}
	out, err := git(root, strings.Join(blobs, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	r := bufio.NewReader(strings.NewReader(out))
	for _, blob := range blobs {
		var size int
		if _, err := fmt.Fscanln(r, &size); err != nil {
			return nil, fmt.Errorf("the repository lacks the object %s", blob)
		}
		content := make([]byte, size+1) // git ends it with a newline
		if _, err := io.ReadFull(r, content); err != nil {
			return nil, err
		}
		contents = append(contents, content[:size])
	}
	return contents, nil
}

func fields(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

func git(dir, input string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), &stderr
	out, err := cmd.Output()
	switch {
	case err != nil && stderr.Len() > 0:
		return "", errors.New(strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: "))
	case err != nil:
		return "", fmt.Errorf("cannot run git: %w", err)
	}
	return string(out), nil
}
