//go:build unix

package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

// command compares the standalone commands. The stock driver reads tests unless told not to, and retrylint does not.
// It works on a copy of the module, since it edits a file.
func (b *bench) command() error {
	dir := filepath.Join(b.scratch, "copy")
	if out, err := exec.Command("cp", "-RH", b.module, dir).CombinedOutput(); err != nil {
		return fmt.Errorf("copying the module: %w\n%s", err, out)
	}
	leaf, err := largestLeaf(dir)
	if err != nil {
		return err
	}
	fmt.Printf("\nThe edited file is %s, in the largest package that no other imports.\n", strings.TrimPrefix(leaf, dir+"/"))
	edit := func() error {
		source, err := os.ReadFile(leaf)
		if err != nil {
			return err
		}
		return os.WriteFile(leaf, fmt.Appendf(source, "\nconst edit%s = 1\n", rand.Text()), 0o644)
	}
	kept := filepath.Join(b.scratch, "cache")
	lint := func(name, cache string, before func() error) job {
		return job{name: "retrylint, " + name, dir: dir, args: fixed(b.tool("retrylint"), "./..."), findings: 1, cache: cache, before: before}
	}
	return b.compare("As a command, on ./... without tests",
		job{name: "noctx", dir: dir, args: fixed(b.tool("noctx"), "-test=false", "./..."), findings: 3},
		job{name: "bodyclose", dir: dir, args: fixed(b.tool("bodyclose"), "-test=false", "./..."), findings: 3},
		lint("no cache", "", nil),
		lint("empty cache", kept, func() error { return os.RemoveAll(kept) }),
		lint("nothing changed", kept, nil),
		lint("one leaf package edited", kept, edit),
	)
}

// largestLeaf returns a file of the package with the most code, among those that no other in the module imports.
func largestLeaf(dir string) (file string, err error) {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports, Dir: dir}, "./...")
	if err != nil {
		return "", err
	}
	imported := map[string]bool{}
	for _, pkg := range pkgs {
		for path := range pkg.Imports {
			imported[path] = true
		}
	}
	var most int64
	for _, pkg := range pkgs {
		var size int64
		for _, name := range pkg.GoFiles {
			info, err := os.Stat(name)
			if err != nil {
				return "", err
			}
			size += info.Size()
		}
		if size > most && !imported[pkg.PkgPath] {
			file, most = pkg.GoFiles[0], size
		}
	}
	if file == "" {
		return "", errors.New("the module has no packages")
	}
	return file, nil
}

// vet compares vet tools. A new value of a flag makes go vet analyse every package again, and compile none.
// With -json it succeeds despite findings, so a failure is a real one.
func (b *bench) vet() error {
	under := func(tool string) job {
		return job{name: tool, dir: b.module, args: func() []string {
			return []string{"go", "vet", "-vettool=" + b.tool(tool), "-json", "-helper=example.com/" + rand.Text(), "./..."}
		}}
	}
	return b.compare("Under go vet, with a warm build cache and a fresh analysis", under("idle"), under("retrylint"))
}

// golangci compares retrylint with staticcheck inside one golangci-lint, each alone and with an empty cache.
func (b *bench) golangci() error {
	host, err := filepath.Abs("../../bin/golangci-lint")
	if err != nil {
		return err
	}
	if _, err := os.Stat(host); err != nil {
		return fmt.Errorf("run make golangci-lint first: %w", err)
	}
	config, cache := filepath.Join(b.scratch, "golangci.yml"), filepath.Join(b.scratch, "golangci-cache")
	if err := os.WriteFile(config, []byte(golangciConfig), 0o644); err != nil {
		return err
	}
	alone := func(linter string) job {
		return job{
			name: linter, dir: b.module, findings: 1,
			args:   fixed(host, "run", "--allow-parallel-runners", "--config="+config, "--enable-only="+linter, "./..."),
			env:    []string{"GOLANGCI_LINT_CACHE=" + cache},
			before: func() error { return os.RemoveAll(cache) },
		}
	}
	return b.compare("In golangci-lint, with a warm build cache and a fresh analysis", alone("staticcheck"), alone("retrylint"))
}

const golangciConfig = `version: "2"
run:
  relative-path-mode: wd
linters:
  settings:
    custom:
      retrylint:
        type: module
`

// compare prints the cost of each job, and how it stands to the first.
func (b *bench) compare(title string, jobs ...job) error {
	costs, err := b.measure(jobs...)
	if err != nil {
		return err
	}
	fmt.Printf("\n%s:\n\n| tool | wall | CPU | peak memory | wall / %s | CPU / %[2]s | memory / %[2]s |\n", title, jobs[0].name)
	fmt.Println("| --- | --: | --: | --: | --: | --: | --: |")
	for i, c := range costs {
		fmt.Printf("| %s | %.2f s | %.2f s | %.0f MiB | %.2f | %.2f | %.2f |\n",
			jobs[i].name, c.wall, c.cpu, c.peak, c.wall/costs[0].wall, c.cpu/costs[0].cpu, c.peak/costs[0].peak)
	}
	return nil
}
