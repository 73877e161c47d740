package lint_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// retries returns a package with some functions, each of which retries without jitter.
func retries(n int) string {
	source := "package pay\n\nimport (\n\t\"net/http\"\n\t\"time\"\n)\n\nvar client = &http.Client{Timeout: time.Minute}\n"
	for i := range n {
		source += fmt.Sprintf(`
func Get%d() error {
	for attempt := 1; ; attempt++ { // in %[1]d
		resp, err := client.Get("https://pay.example.com/items/%[1]d")
		if err == nil {
			return resp.Body.Close()
		}
		if attempt == 10+%[1]d {
			return err
		}
		time.Sleep(time.Second)
	}
}
`, i)
	}
	return source
}

// An editing is a session on a module whose file pay.go is being edited.
type editing struct {
	*lint.Session
	job  lint.Job
	file string
}

func newEditing(t *testing.T, source string) editing {
	p := clitest.NewProject(t, "", "-- go.mod --\nmodule pay\n\ngo 1.25.0")
	p.Write("pay.go", source)
	job := lint.Job{Config: load.Config{Dir: p.Dir, Patterns: []string{"."}}, Analyzers: analyzers.All(), Cache: cache.OpenDir(t.TempDir())}
	e := editing{lint.NewSession(job), job, p.Path("pay.go")}
	e.do(t, source)
	return e
}

func (e editing) with(source string) map[string][]byte {
	return map[string][]byte{e.file: []byte(source)}
}

func (e editing) do(t *testing.T, source string) *lint.Result {
	result, err := e.Do(t.Context(), e.with(source))
	require.NoError(t, err)
	return result
}

func brief(result *lint.Result) (findings []string) {
	for _, f := range result.Findings {
		findings = append(findings, fmt.Sprintf("%d:%d-%d %s", f.Place.Line, f.Place.Column, f.Place.End.Line, f.Message))
	}
	return findings
}

func TestSessionsAndSketchesAgreeWithAFreshRun(t *testing.T) {
	source := retries(12)
	e := newEditing(t, source)
	for _, edit := range [][2]string{
		{"attempt == 10+3", "false"},
		{"// in 5", "\n\n\n"},
		{"false", "attempt == 4"},
		{"func Get7", "func Idle() {}\n\nfunc Renamed"},
		{"\t\ttime.Sleep(time.Second)\n", "\t\t//retrylint:ignore fixeddelay a test\n\t\ttime.Sleep(time.Second)\n"},
		{"\t\t//retrylint:ignore fixeddelay a test\n", ""},
	} {
		require.Contains(t, source, edit[0])
		source = strings.Replace(source, edit[0], edit[1], 1)
		e.job.Overlay = e.with(source)
		fresh, err := lint.Do(e.job)
		require.NoError(t, err)
		require.NotEmpty(t, fresh.Findings)

		assert.Empty(t, e.Sketch(t.Context(), e.with(source+"func (")).Findings, "it does not compile")
		sketch := e.Sketch(t.Context(), e.with(source))
		assert.Equal(t, brief(fresh), brief(sketch), edit)
		assert.LessOrEqual(t, len(sketch.Packages[0].Model.Uses), 2, "only the edited function is studied")
		assert.Equal(t, brief(fresh), brief(e.do(t, source)), edit)
	}
}

func TestACancelledRunSpoilsNoLaterOne(t *testing.T) {
	source := retries(2)
	e := newEditing(t, source)
	want := brief(e.do(t, source))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := e.Do(ctx, e.with(source+"\n"))
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, want, brief(e.do(t, source)))
}

func TestASessionKeepsNothingOfEarlierEdits(t *testing.T) {
	// Even the table of this file's lines takes 160 kB.
	source := retries(1) + strings.Repeat("\n", 20_000)
	e := newEditing(t, source)
	heapAfter := func(edits int) int {
		for i := range edits {
			e.do(t, fmt.Sprintf("%s// %d", source, i))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // pools last for two
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := heapAfter(3)
	assert.Less(t, heapAfter(40)-before, 2<<20)
	runtime.KeepAlive(e)
}
