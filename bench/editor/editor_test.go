//go:build linux

// Package editor measures retrylint gopls against the command, on edits inside the functions of one package:
//
//	go test ./bench/editor -bench Edit -benchtime 20x -binary $(which retrylint) -package DIR
//	go test ./bench/editor -bench Memory -benchtime 1000x -binary $(which retrylint) -package DIR
//
// gopls must be installed. The first writes to the package's files, and restores them.
package editor

import (
	"flag"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/editor/lsp"
	"github.com/retrylint/retrylint/internal/testkit/lsptest"
)

var (
	binary = flag.String("binary", "retrylint", "the program to measure")
	dir    = flag.String("package", "", "the absolute `directory` of a package that has a file which imports net/http")
)

// A function is the start of a declaration, up to the brace of its body.
type function struct{ file, head string }

// functions returns those of the files that import net/http.
func functions(b *testing.B) (all []function) {
	pkg, err := build.ImportDir(*dir, 0)
	require.NoError(b, err)
	for _, name := range pkg.GoFiles {
		source, err := os.ReadFile(filepath.Join(*dir, name))
		require.NoError(b, err)
		file, err := parser.ParseFile(token.NewFileSet(), name, source, 0)
		require.NoError(b, err)
		if !slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"net/http"` }) {
			continue
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				all = append(all, function{name, string(source[fn.Pos()-file.FileStart : fn.Body.Lbrace-file.FileStart+1])})
			}
		}
	}
	require.NotEmpty(b, all)
	return all
}

// A run is an editor that has the files of some functions open.
type run struct {
	*lsptest.Editor
	pid       int
	functions []function
	edits     int
}

func start(b *testing.B) *run {
	if *dir == "" {
		b.Skip("it needs -package")
	}
	b.Setenv("RETRYLINT_CACHE", b.TempDir())
	server := exec.Command(*binary, "gopls")
	server.Dir = *dir
	r := &run{Editor: lsptest.Start(b, server), pid: server.Process.Pid, functions: functions(b)}
	b.Cleanup(r.Quit)
	r.Settings = []byte(`{"diagnosticsDelay": "1s"}`) // the default
	r.Initialize()
	r.Finish("diagnosing initial workspace load")
	for i, fn := range r.functions {
		if i == 0 || fn.file != r.functions[i-1].file {
			r.Open(fn.file)
			r.Finish(lsptest.UpToDate, "diagnosing opened files")
		}
	}
	return r
}

// edit adds a request without a timeout to a function, and waits for the finding. It returns how to take the request out again.
func (r *run) edit() (file string, undo func()) {
	r.edits++
	fn := r.functions[r.edits*7919%len(r.functions)] // a prime step visits them all, spread over the files
	path := fmt.Sprintf("/edit%c%c%c", 'a'+r.edits%26, 'a'+r.edits/26%26, 'a'+r.edits/676%26)
	edited := fn.head + ` _, _ = (&http.Client{}).Get("https://example.com` + path + `");`
	r.Replace(fn.file, fn.head, edited)
	r.Await(func() bool {
		return slices.ContainsFunc(r.Shown(fn.file), func(d lsp.Diagnostic) bool { return strings.Contains(d.Message, path) })
	})
	return fn.file, func() { r.Replace(fn.file, edited, fn.head) }
}

// idle waits until neither retrylint nor gopls has anything left to do about one edit.
func (r *run) idle() { r.Finish(lsptest.UpToDate, "diagnosing changed files") }

// command returns the time that the command takes on a text of a file.
func command(b *testing.B, name, text string) time.Duration {
	path := filepath.Join(*dir, name)
	original, err := os.ReadFile(path)
	require.NoError(b, err)
	require.NoError(b, os.WriteFile(path, []byte(text), 0o644))
	defer func() { require.NoError(b, os.WriteFile(path, original, 0o644)) }()

	cmd := exec.Command(*binary, ".")
	cmd.Dir = *dir
	start := time.Now()
	out, _ := cmd.CombinedOutput()
	require.Equal(b, 1, cmd.ProcessState.ExitCode(), "%s", out)
	return time.Since(start)
}

// BenchmarkEdit reports medians: from an edit to its finding, from the edit until
// all fixes and explanations are ready, and the time of the command on the same edit.
func BenchmarkEdit(b *testing.B) {
	r := start(b)
	var shown, ready, commands []time.Duration
	for b.Loop() {
		start := time.Now()
		file, undo := r.edit()
		shown = append(shown, time.Since(start))
		r.Finish(lsptest.UpToDate)
		ready = append(ready, time.Since(start))
		r.Finish("diagnosing changed files")
		commands = append(commands, command(b, file, r.Text(file)))
		undo()
		r.idle()
	}
	median := func(all []time.Duration) float64 { return slices.Sorted(slices.Values(all))[len(all)/2].Seconds() }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(shown), "shown-s")
	b.ReportMetric(median(ready), "ready-s")
	b.ReportMetric(median(commands), "command-s")
	b.ReportMetric(median(shown)/median(commands), "shown/command")
}

// BenchmarkMemory makes edits as fast as their findings come, with a pause after every tenth.
// It reports the mean resident memory of retrylint's two processes in each quarter of the run.
func BenchmarkMemory(b *testing.B) {
	r := start(b)
	var samples []int
	for b.Loop() {
		_, undo := r.edit()
		undo()
		if r.edits%10 == 0 {
			r.Finish(lsptest.UpToDate)
		}
		samples = append(samples, resident(b, strconv.Itoa(r.pid)))
	}
	b.ReportMetric(0, "ns/op")
	for i, quarter := range slices.Collect(slices.Chunk(samples, (len(samples)+3)/4)) {
		sum := 0
		for _, bytes := range quarter {
			sum += bytes
		}
		b.ReportMetric(float64(sum>>20)/float64(len(quarter)), fmt.Sprintf("quarter%d-MiB", i+1))
	}
}

// resident returns the bytes of a process and those below it, but for gopls.
func resident(b *testing.B, pid string) int {
	read := func(path string) string {
		data, _ := os.ReadFile(path) // a thread or a child may just have ended
		return string(data)
	}
	var size, pages int
	if _, err := fmt.Sscan(read("/proc/"+pid+"/statm"), &size, &pages); err != nil || read("/proc/"+pid+"/comm") == "gopls\n" {
		return 0
	}
	bytes := pages * os.Getpagesize()
	lists, err := filepath.Glob("/proc/" + pid + "/task/*/children")
	require.NoError(b, err)
	for _, list := range lists {
		for child := range strings.FieldsSeq(read(list)) {
			bytes += resident(b, child)
		}
	}
	return bytes
}
