package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/retrylint/retrylint/bench/internal/lint"
)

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
func (l *linter) lint(checkout string) (*lint.Result, error) {
	if l.saved == "" {
		return l.run(checkout)
	}
	file := filepath.Join(l.saved, filepath.Base(checkout)+".json")
	data, err := os.ReadFile(file)
	if err == nil {
		r := new(lint.Result)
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

// run lints every module of a checkout.
func (l *linter) run(checkout string) (*lint.Result, error) {
	return lint.Run(l.program, checkout, ".", "-modules", "./...")
}
