package analyst

import (
	"os"
	"path/filepath"

	"github.com/retrylint/retrylint/internal/settings"
)

// Watched are the files besides Go code that a report depends on, each as it was before the analysis read it.
// Editors differ in which changes on disk they report, so these are polled.
type Watched map[string]Stamp

// A Stamp is the size and time of a file. It is zero for one that does not exist.
type Stamp struct{ Size, Modified int64 }

func stampOf(name string) Stamp {
	info, err := os.Stat(name)
	if err != nil {
		return Stamp{}
	}
	return Stamp{info.Size(), info.ModTime().UnixNano()}
}

// watchAbove returns the files that would configure the analysis of a directory, in it or above it.
func watchAbove(dir string) Watched {
	w := Watched{}
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		for _, name := range []string{settings.FileName, ".retrylint.yaml", "go.mod", "go.sum", "go.work", "vendor/modules.txt"} {
			w.add(filepath.Join(dir, name))
		}
	}
	return w
}

func (w Watched) add(name string) { w[name] = stampOf(name) }

// Changed reports whether any of the files has been written, created or removed.
func (w Watched) Changed() bool {
	for name, stamp := range w {
		if stampOf(name) != stamp {
			return true
		}
	}
	return false
}
