//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// retry is a loop with several faults, numbered so that no two are alike.
const retry = `
	for attempt := 0; attempt < 3; attempt++ {
		resp, err := http.Post(base+"/items/%[1]d", "text/plain", nil)
		if err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				break
			}
		}
		time.Sleep(time.Second)
	}
`

// A shape is a way for a package to grow.
type shape struct {
	name  string
	small int
	code  func(n int) string
}

var shapes = []shape{
	{"functions", 500, func(n int) string { return repeat(n, "\nfunc F%[1]d(base string) {"+retry+"}\n") }},
	{"loops in one function", 100, func(n int) string { return "\nfunc F(base string) {" + repeat(n, retry) + "}\n" }},
}

func repeat(n int, format string) string {
	var code strings.Builder
	for i := range n {
		fmt.Fprintf(&code, format, i)
	}
	return code.String()
}

// scaling times retrylint on one retry, on many, and on ten times as many. The first shows
// the cost of starting, and the counts of findings and skips show that the work was done.
func (b *bench) scaling() error {
	fmt.Print("\nOn generated code:\n\n| retries, as | count | wall | findings | functions skipped | growth |\n")
	fmt.Println("| --- | --: | --: | --: | --: | --: |")
	for _, s := range shapes {
		sizes := []int{1, s.small, 10 * s.small}
		var jobs []job
		for _, n := range sizes {
			dir, err := b.generate(s.code(n))
			if err != nil {
				return err
			}
			jobs = append(jobs, job{name: "retrylint", dir: dir, args: fixed(b.tool("retrylint"), "-v", "."), findings: 1})
		}
		costs, err := b.measure(jobs...)
		if err != nil {
			return err
		}
		growth := []string{"", "", fmt.Sprintf("%.1f times", costs[2].wall/costs[1].wall)}
		for i, c := range costs {
			findings := bytes.Count(append([]byte("\n"), c.output...), []byte("\nretries.go:"))
			fmt.Printf("| %s | %d | %.2f s | %d | %d | %s |\n", s.name, sizes[i], c.wall, findings, bytes.Count(c.output, []byte(": skipped ")), growth[i])
		}
	}
	return nil
}

// generate writes a module that holds code, and returns its directory.
func (b *bench) generate(code string) (string, error) {
	dir, err := os.MkdirTemp(b.scratch, "module")
	if err != nil {
		return "", err
	}
	return dir, errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module retries\n\ngo 1.25\n"), 0o644),
		os.WriteFile(filepath.Join(dir, "retries.go"), []byte("package retries\n\nimport (\n\t\"net/http\"\n\t\"time\"\n)\n"+code), 0o644),
	)
}
