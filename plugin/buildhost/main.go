// Buildhost builds golangci-lint or gopls with retrylint's analyzers in it, into
// the bin directory of this checkout. It needs the go command and nothing else.
//
//	go run ./plugin/buildhost golangci-lint
//	go run ./plugin/buildhost gopls
//
// It copies the host's module to a temporary directory, adds the analyzers, and builds that.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "buildhost:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 || hosts[args[0]] == (host{}) {
		return errors.New("name one host: golangci-lint or gopls")
	}
	checkout, err := goCommand(".", "list", "-m", "-f", "{{.Dir}}", retrylint)
	if err != nil {
		return err
	}
	suffix, err := goCommand(".", "env", "GOEXE")
	if err != nil {
		return err
	}
	binary := filepath.Join(checkout, "bin", args[0]+suffix)
	fmt.Printf("building %s; the first time takes some minutes\n", binary)
	return hosts[args[0]].build(checkout, binary)
}

// build writes the host's binary, with the analyzers of the checkout.
func (h host) build(checkout, binary string) (err error) {
	dir, err := os.MkdirTemp("", "buildhost")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	upstream, err := download(dir, h.module)
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, os.DirFS(upstream)); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, h.file), []byte(h.source), 0o644); err != nil {
		return err
	}
	if err := h.patch.apply(dir); err != nil {
		return err
	}
	if _, err := goCommand(dir, "mod", "edit", "-require", retrylint+"@v0.0.0", "-replace", retrylint+"="+checkout); err != nil {
		return err
	}
	// -trimpath lets the next build, in another directory, use this one's cache.
	_, err = goCommand(dir, "build", "-mod=mod", "-trimpath", "-buildvcs=false", "-ldflags", h.ldflags, "-o", binary, h.main)
	return err
}

func (p patch) apply(dir string) error {
	if p == (patch{}) {
		return nil
	}
	name := filepath.Join(dir, p.file)
	source, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	before, after, found := strings.Cut(string(source), p.anchor)
	if !found {
		return fmt.Errorf("%s lacks the line %q", p.file, p.anchor)
	}
	return os.WriteFile(name, []byte(before+p.code+p.anchor+after), 0o644)
}

// download returns the directory of a module in the module cache. It works from dir, to leave our go.sum alone.
func download(dir, module string) (string, error) {
	out, err := goCommand(dir, "mod", "download", "-json", module)
	var result struct{ Dir, Error string }
	if decodeErr := json.Unmarshal([]byte(out), &result); decodeErr != nil {
		return "", errors.Join(err, decodeErr)
	}
	if result.Error != "" {
		return "", errors.New(result.Error)
	}
	return result.Dir, err
}

// goCommand runs the go command outside any workspace, and returns its standard output.
func goCommand(dir string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("go %s: %w", strings.Join(args, " "), err)
	}
	return string(bytes.TrimSpace(out)), err
}
