// Package atomicfile replaces files whole or not at all.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// Write gives a file new contents. An existing file keeps its mode and its owner, and a symbolic link stays one.
func Write(name string, data []byte) error {
	draft, err := Prepare(name, data)
	if err != nil {
		return err
	}
	defer draft.Discard()
	return draft.Commit()
}

// A Draft is the next contents of a file, on disk beside it under a name that the go command ignores.
type Draft struct{ Temp, Target string }

// Prepare does all of [Write] that takes time or is likely to fail, and leaves the file as it is.
func Prepare(name string, data []byte) (Draft, error) {
	target, err := filepath.EvalSymlinks(name)
	if errors.Is(err, fs.ErrNotExist) {
		target = name
	} else if err != nil {
		return Draft{}, err
	}
	temp, err := os.CreateTemp(filepath.Dir(target), draftPrefix(target)+"*")
	if err != nil {
		return Draft{}, err
	}
	draft := Draft{temp.Name(), target}
	_, err = temp.Write(data)
	if err = errors.Join(err, resemble(temp, target), temp.Sync(), temp.Close()); err != nil {
		draft.Discard()
	}
	return draft, err
}

// resemble gives a new file the owner and the mode of the one that it is to replace.
func resemble(temp *os.File, target string) error {
	old, err := os.Stat(target)
	if errors.Is(err, fs.ErrNotExist) {
		return temp.Chmod(0o644)
	} else if err != nil {
		return err
	}
	return errors.Join(keepOwner(temp, old), temp.Chmod(old.Mode()))
}

// Commit puts the draft in the place of its file.
func (d Draft) Commit() error { return atomic.ReplaceFile(d.Temp, d.Target) }

// Discard removes the draft, unless it was committed.
func (d Draft) Discard() { _ = os.Remove(d.Temp) }

// Exists reports whether the draft is still on disk beside its file.
func (d Draft) Exists() bool { return slices.Contains(draftsOf(d.Target), d.Temp) }

// Sweep removes the drafts of a file that a killed process has left.
func Sweep(name string) {
	for _, temp := range draftsOf(name) {
		_ = os.Remove(temp) // one that stays does no harm
	}
}

func draftsOf(name string) (temps []string) {
	entries, _ := os.ReadDir(filepath.Dir(name)) // a directory that cannot be read has none that could be used
	for _, entry := range entries {
		number, ok := strings.CutPrefix(entry.Name(), draftPrefix(name))
		if ok && number != "" && strings.Trim(number, "0123456789") == "" {
			temps = append(temps, filepath.Join(filepath.Dir(name), entry.Name()))
		}
	}
	return temps
}

func draftPrefix(name string) string { return "." + filepath.Base(name) + ".retrylint" }
