package analyst

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/retrylint/retrylint/internal/driver/fix"
)

// isUsers reports whether the code in a directory is the user's to mend, and no library that they have looked into.
// That is what ./... covers in a module which is neither in the module cache nor the standard library.
func isUsers(root, dir string) bool {
	if root == "" || strings.Contains(root, "@v") {
		return false
	}
	gomod, _ := os.ReadFile(filepath.Join(root, "go.mod")) // the go command reports the error
	if path := modfile.ModulePath(gomod); path == "std" || path == "cmd" {
		return false
	}
	return !slices.ContainsFunc(strings.Split(filepath.ToSlash(dir[len(root):]), "/"), isSkipped)
}

// isSkipped reports whether ./... leaves out a file or directory with some name.
func isSkipped(name string) bool {
	return name == "vendor" || name == "testdata" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
}

// setsUpDefaultClient reports whether any package of a module changes http.DefaultClient, which a fix must then keep using.
func setsUpDefaultClient(root string) (found bool) {
	// What cannot be read is not built either.
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
		case entry.IsDir() && (isSkipped(entry.Name()) || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			source, _ := os.ReadFile(filepath.Join(root, path))
			found = found || fix.SetsUpDefaultClient(source)
		}
		return nil
	})
	return found
}
