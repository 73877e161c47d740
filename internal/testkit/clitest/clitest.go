// Package clitest runs a command on a scratch Go module, for tests.
package clitest

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

// A Project is a directory of files, and the program to run in it.
type Project struct {
	Dir     string
	Env     []string // added to the test's environment
	program string
	t       *testing.T
}

// An Outcome is what a run printed, and its exit status.
type Outcome struct {
	Stdout, Stderr string
	Exit           int
}

// Lines returns the lines of standard output.
func (o Outcome) Lines() []string {
	return strings.FieldsFunc(o.Stdout, func(r rune) bool { return r == '\n' })
}

// NewProject writes the files of a txtar archive to a new directory.
func NewProject(t *testing.T, program, archive string) *Project {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	p := &Project{Dir: dir, program: program, t: t}
	for _, f := range txtar.Parse([]byte(archive)).Files {
		p.Write(f.Name, string(f.Data))
	}
	return p
}

// In returns the project as seen from one of its directories.
func (p Project) In(dir string) *Project {
	p.Dir = p.Path(dir)
	return &p
}

// Path returns the absolute name of a file.
func (p *Project) Path(name string) string { return filepath.Join(p.Dir, filepath.FromSlash(name)) }

// Write creates or replaces a file.
func (p *Project) Write(name, text string) {
	require.NoError(p.t, os.MkdirAll(filepath.Dir(p.Path(name)), 0o755))
	require.NoError(p.t, os.WriteFile(p.Path(name), []byte(text), 0o644))
}

// Read returns a file's contents.
func (p *Project) Read(name string) string {
	data, err := os.ReadFile(p.Path(name))
	require.NoError(p.t, err)
	return string(data)
}

// Replace replaces the first occurrence of a text in a file, which must have one.
func (p *Project) Replace(name, old, replacement string) {
	require.Contains(p.t, p.Read(name), old)
	p.Write(name, strings.Replace(p.Read(name), old, replacement, 1))
}

// Files returns the contents of every file, by name.
func (p *Project) Files() map[string]string {
	files := map[string]string{}
	require.NoError(p.t, fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = p.Read(name)
		}
		return err
	}))
	return files
}

// Command prepares a run of the program.
func (p *Project) Command(args ...string) *exec.Cmd { return p.command(p.program, args) }

// Run runs the program.
func (p *Project) Run(args ...string) Outcome { return p.Exec(p.program, args...) }

// Exec runs another program.
func (p *Project) Exec(program string, args ...string) Outcome {
	var stdout, stderr strings.Builder
	cmd := p.command(program, args)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(p.t, err)
	}
	return Outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (p *Project) command(program string, args []string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = p.Dir
	cmd.Env = append(append(cmd.Environ(), "GOFLAGS=", "GOWORK=", "GOPROXY=off"), p.Env...)
	return cmd
}
