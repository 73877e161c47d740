package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/bench/internal/lint"
)

// In the commit before, Client.Do is on line 2 and ping on line 3. The repair swaps them.
var corpus = fstest.MapFS{
	"acme+shop@old/v2/go.mod":        {},
	"acme+shop@old/v2/api/client.go": {Data: []byte("package api\nfunc (c *Client[T]) Do() {}\nfunc ping() {}\n")},
	"acme+shop@new/v2/go.mod":        {},
	"acme+shop@new/v2/api/client.go": {Data: []byte("package api\nfunc ping() {}\nfunc (c *Client[T]) Do() {}\n")},
}

const header = "repo\tbefore\tafter\tpackages\tfiles\tfunctions\trules\treport\tsummary\n"

func writeList(t *testing.T, rows string) string {
	name := filepath.Join(t.TempDir(), "list.tsv")
	require.NoError(t, os.WriteFile(name, []byte(header+rows), 0o644))
	return name
}

func TestJudge(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, corpus))
	bugs, err := readBugs(writeList(t, "acme/shop\told\tnew\t./api\tv2/api/client.go\tClient.Do\tnokey keyinloop\t#1\tOrders double.\r\n"))
	require.NoError(t, err)

	found := func(rule, file string, line int) lint.Result {
		return lint.Result{Findings: []lint.Finding{{Place: lint.Place{Rule: rule, File: file, Line: line}, Message: "text"}}}
	}
	const file = "v2/api/client.go"
	tests := []struct {
		name          string
		before, after lint.Result
		status, shows string
	}{
		{"repaired", found("keyinloop", file, 2), lint.Result{}, "caught, gone", "before: v2/api/client.go:2: keyinloop: text"},
		{"the finding moves with its function", found("nokey", file, 2), found("nokey", file, 3), "caught, not gone", "after: v2/api/client.go:3"},
		{"another function takes its line", found("nokey", file, 2), found("nokey", file, 2), "caught, gone", ""},
		{"the repair does not load", found("nokey", file, 2), lint.Result{Errors: []string{"boom"}}, "caught, not gone", "error after: boom"},
		{"another rule", found("fixeddelay", file, 2), lint.Result{}, "missed", ""},
		{"another function", found("nokey", file, 3), lint.Result{}, "missed", "elsewhere: v2/api/client.go:3"},
		{"another file", found("nokey", "v2/api/other.go", 2), lint.Result{}, "missed", "elsewhere: v2/api/other.go:2"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			v, err := judge(bugs[0], dir, func(checkout, module string, packages []string) (*lint.Result, error) {
				assert.Equal(t, "v2", module)
				assert.Equal(t, []string{"./api"}, packages)
				if strings.HasSuffix(checkout, "@old") {
					return &test.before, nil
				}
				return &test.after, nil
			})
			require.NoError(t, err)
			assert.Regexp(t, "^"+test.status+" +acme/shop@old", v.String())
			assert.Contains(t, v.String(), test.shows)
		})
	}

	_, err = judge(bugs[0], t.TempDir(), nil)
	assert.ErrorIs(t, err, fs.ErrNotExist, "a missing checkout is not a miss")
}

func TestTotals(t *testing.T) {
	hit := outcome{hits: make([]lint.Finding, 1)}
	of := func(rule string) bug { return bug{rules: []string{rule}} }
	assert.Equal(t, `retry bugs: 2 of 3 caught (67%), 1 gone after the repair
of those, duplicate writes: 1 of 2 caught (50%), 0 gone after the repair
notimeout, apart: 1 of 1 caught (100%), 1 gone after the repair
`, totals([]verdict{
		{bug: of("nokey"), before: hit, after: hit},
		{bug: of("keyinloop")},
		{bug: of("retry4xx"), before: hit},
		{bug: of("notimeout"), before: hit},
	}))
}

func TestBadRows(t *testing.T) {
	_, err := readBugs(writeList(t, "acme/shop\told\tnew\n"))
	assert.ErrorContains(t, err, "list.tsv:2: 3 columns, and not 9")
	_, err = readBugs(writeList(t, "acme/shop\told\tnew\t.\t\tDo\tnokey\t#1\tOrders double.\n"))
	assert.ErrorContains(t, err, "list.tsv:2: column 5 is empty")
}

func TestListsAreWhole(t *testing.T) {
	lists, err := filepath.Glob("round*.tsv")
	require.NoError(t, err)
	require.NotEmpty(t, lists)
	for _, list := range lists {
		bugs, err := readBugs(list)
		require.NoError(t, err)
		assert.GreaterOrEqual(t, len(bugs), 20, list)
	}
}
