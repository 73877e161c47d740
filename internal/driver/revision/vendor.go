package revision

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/retrylint/retrylint/internal/settings"
)

var manifest = filepath.Join("vendor", "modules.txt")

// reconcileVendors makes the overlay fit for vendored modules. The go command reads vendor/modules.txt
// from the disk, whatever the overlay, and refuses a go.mod that differs from it.
//
// Where the revision has another modules.txt, its vendored modules become replacements. Where it has the
// same, or none since CI makes the directory, today's go.mod stays.
func (r *Revision) reconcileVendors() error {
	for _, file := range slices.Sorted(maps.Keys(r.Overlay)) {
		dir, ok := strings.CutSuffix(file, string(filepath.Separator)+manifest)
		if !ok {
			continue
		}
		if today, _ := os.ReadFile(file); !bytes.Equal(today, r.Overlay[file]) { // it may be gone
			if err := r.unvendor(dir); err != nil {
				return err
			}
		}
	}
	maps.DeleteFunc(r.Overlay, func(file string, _ []byte) bool {
		name, dir := filepath.Base(file), filepath.Dir(file)
		return (name == "go.mod" || name == "go.work") && settings.Above(dir, manifest) != "" && !r.Unvendored(dir)
	})
	return nil
}

// Unvendored reports whether the go command must be kept from using the vendor directory, when it runs in dir.
func (r *Revision) Unvendored(dir string) bool {
	return slices.ContainsFunc(r.unvendored, func(root string) bool {
		rel, err := filepath.Rel(root, dir)
		if err != nil || !filepath.IsLocal(rel) {
			return false
		}
		return len(settings.Above(dir, manifest)) <= len(root) // or else it has a vendor directory of its own
	})
}

// keepsVendored reports whether a file is in a vendor directory that the revision lacks, and must borrow.
func (r *Revision) keepsVendored(file string) bool {
	root := settings.Above(filepath.Dir(file), manifest)
	inVendor := root != "" && strings.HasPrefix(file, filepath.Join(root, "vendor")+string(filepath.Separator))
	return inVendor && !slices.Contains(r.unvendored, root)
}

// unvendor makes each module in the revision's vendor directory a module in its own right, with
//
//	replace example.com/lib => ./vendor/example.com/lib
func (r *Revision) unvendor(dir string) error {
	modules := parseManifest(r.Overlay[filepath.Join(dir, manifest)])
	for _, m := range modules {
		r.Overlay[filepath.Join(dir, m.dir(), "go.mod")] = fmt.Appendf(nil, "module %s\n\ngo %s\n", m.path, m.goVersion)
	}
	r.unvendored = append(r.unvendored, dir)

	name, replace := filepath.Join(dir, "go.mod"), replaceInModule
	if bytes.HasPrefix(r.Overlay[filepath.Join(dir, manifest)], []byte("## workspace")) {
		name, replace = filepath.Join(dir, "go.work"), replaceInWorkspace
	}
	data, changed := r.Overlay[name]
	if !changed {
		var err error
		if data, err = os.ReadFile(name); err != nil {
			return err
		}
	}
	data, err := replace(name, data, modules)
	r.Overlay[name] = data
	return err
}

func replaceInModule(name string, data []byte, modules []vendored) ([]byte, error) {
	file, err := modfile.Parse(name, data, nil)
	if err != nil {
		return nil, err
	}
	for _, m := range modules {
		// An old go.mod leaves out what only its dependencies require.
		err = errors.Join(err, file.AddRequire(m.path, m.version), file.AddReplace(m.path, "", m.dir(), ""))
	}
	file.Cleanup()
	return modfile.Format(file.Syntax), err
}

func replaceInWorkspace(name string, data []byte, modules []vendored) ([]byte, error) {
	file, err := modfile.ParseWork(name, data, nil)
	if err != nil {
		return nil, err
	}
	for _, m := range modules {
		err = errors.Join(err, file.AddReplace(m.path, "", m.dir(), ""))
	}
	file.Cleanup()
	return modfile.Format(file.Syntax), err
}

// A vendored module is one that modules.txt lists.
type vendored struct{ path, version, goVersion string }

func (m vendored) dir() string { return "./vendor/" + m.path }

// parseManifest reads the lines of modules.txt that describe modules:
//
//	# example.com/lib v1.2.0 => ../lib
//	## explicit; go 1.22
func parseManifest(data []byte) (modules []vendored) {
	const assumed = "1.16" // by the go command, for a module that names no version
	for line := range strings.Lines(string(data)) {
		words := strings.Fields(line)
		goAt := slices.Index(words, "go")
		switch {
		case len(words) >= 3 && words[0] == "#" && words[2] != "=>":
			modules = append(modules, vendored{words[1], words[2], assumed})
		case len(modules) > 0 && goAt > 0 && goAt+1 < len(words) && words[0] == "##":
			modules[len(modules)-1].goVersion = words[goAt+1]
		}
	}
	return modules
}
