// Package revision shows the code of a git revision to the go command, and leaves the work tree alone.
package revision

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/load"
)

// A Revision is the difference between the work tree and an earlier state of it.
type Revision struct {
	// Overlay has the files that turn the work tree into the revision, by absolute name.
	// What git ignores stays as it is: a checkout would lack generated code, and then not load.
	Overlay map[string][]byte

	added      []string // the files that the revision lacks
	unvendored []string // the directories whose vendored modules the overlay names by replace directives
}

// Open reads a revision of the repository around dir.
func Open(dir, rev string) (*Revision, error) {
	up, err := git(dir, "", "rev-parse", "--show-cdup")
	if err != nil {
		return nil, err
	}
	r := &Revision{Overlay: map[string][]byte{}}
	if err := r.compare(climb(dir, strings.Count(up, "..")), rev); err != nil {
		return nil, err
	}
	if err := r.reconcileVendors(); err != nil {
		return nil, err
	}
	for _, file := range r.added {
		if strings.HasSuffix(file, ".go") && !r.keepsVendored(file) {
			r.Overlay[file] = []byte(load.Absent)
		}
	}
	return r, nil
}

// The modes that git gives a path.
const (
	missing   = "000000"
	submodule = "160000"
	regular   = "100" // and then the permissions
)

// hidden matches the files in a directory that no wildcard enters. CI may keep the module cache in one, which the revision needs too.
var hidden = regexp.MustCompile(`(^|/)[._][^/]*/`)

// compare notes how a repository, or a submodule, differs from one of its revisions.
func (r *Revision) compare(root, rev string) error {
	tree, err := resolve(root, rev)
	if err != nil {
		return err
	}
	// Unlike git diff, this writes no index. It may list a file that is only touched, which does no harm.
	changed, err := git(root, "", "diff-index", "-z", "--no-renames", "--relative", "--ignore-submodules=none", tree, "--")
	if err != nil {
		return err
	}
	untracked, err := git(root, "", "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}

	for _, name := range fields(untracked) {
		if !hidden.MatchString(name) {
			r.add(filepath.Join(root, name))
		}
	}
	var files, blobs []string
	for change := range slices.Chunk(fields(changed), 2) { // ":oldmode newmode oldobject newobject status", and the name
		file, parts := filepath.Join(root, change[1]), strings.Fields(change[0][1:])
		switch mode, object := parts[0], parts[2]; {
		case mode == missing:
			r.add(file)
		case mode == submodule && exists(filepath.Join(file, ".git")):
			if err := r.compare(file, object); err != nil {
				return fmt.Errorf("submodule %s: %w", change[1], err)
			}
		case strings.HasPrefix(mode, regular):
			files, blobs = append(files, file), append(blobs, object)
		}
	}
	contents, err := read(root, blobs)
	for i, content := range contents {
		r.Overlay[files[i]] = content
	}
	return err
}

// add notes a file that the revision lacks, or all the files of a directory: git names a repository within another as a whole.
func (r *Revision) add(path string) {
	// What cannot be read cannot be analysed either.
	_ = filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			r.added = append(r.added, file)
		}
		return nil
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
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
