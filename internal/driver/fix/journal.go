package fix

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/retrylint/retrylint/internal/driver/atomicfile"
	"github.com/retrylint/retrylint/internal/settings"
)

// journalName is that of the file which lists the drafts of a change while they are being put in place.
// One fix may span several files, so a kill between two renames can leave a package that does not build.
const journalName = ".retrylint-fix"

// An entry says that a file is to be replaced by its draft.
type entry struct {
	Draft atomicfile.Draft
	Old   [sha256.Size]byte // the hash of what the draft was made from
}

// journalPath returns where a run in a directory keeps its journal: at the root of the module, if it is in one.
func journalPath(dir string) string {
	return filepath.Join(cmp.Or(settings.Above(dir, "go.mod"), dir), journalName)
}

func writeJournal(name string, entries []entry) error {
	data, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	return atomicfile.Write(name, data)
}

// Resume finishes the change that a killed run in a directory has left half made, and returns the files that it has written.
// A file that has been edited since stays as it is.
func Resume(dir string) (written []string, err error) {
	name := journalPath(dir)
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var entries []entry
	if err := cmp.Or(err, json.Unmarshal(data, &entries)); err != nil {
		return nil, fmt.Errorf("cannot finish an earlier -fix; check your files, and delete %s: %w", name, err)
	}
	for _, e := range entries {
		if !e.Draft.Exists() {
			continue // it was put in place before the kill
		}
		if now, err := os.ReadFile(e.Draft.Target); err != nil || sha256.Sum256(now) != e.Old {
			e.Draft.Discard()
			continue
		}
		if err := e.Draft.Commit(); err != nil {
			return written, err
		}
		written = append(written, e.Draft.Target)
	}
	return written, os.Remove(name)
}
