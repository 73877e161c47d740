package manual_test

import (
	"go/doc/comment"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/driver/kitcopy"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// A wrong example has the fault of its rule, and a right one has none of any rule.
func TestExamples(t *testing.T) {
	project := clitest.NewProject(t, "", "-- go.mod --\nmodule examples\n\ngo 1.24\n")
	_, err := kitcopy.Write(project.Dir)
	require.NoError(t, err)
	for _, a := range analyzers.All() {
		for _, heading := range []string{"Wrong", "Right"} {
			project.Write(path.Join(a.Name, heading, "example.go"), asFile(example(t, a.Doc, heading)))
		}
	}

	result, err := lint.Do(lint.Job{Config: load.Config{Dir: project.Dir, Patterns: []string{"./..."}}, Analyzers: analyzers.All(), Live: true})
	require.NoError(t, err)
	require.Empty(t, result.Problems)
	rules := map[string][]string{}
	for _, f := range result.Findings {
		rules[f.Package.PkgPath] = append(rules[f.Package.PkgPath], f.Rule)
	}
	for _, a := range analyzers.All() {
		assert.Contains(t, rules["examples/"+a.Name+"/Wrong"], a.Name, "the wrong example of %s", a.Name)
		assert.Empty(t, rules["examples/"+a.Name+"/Right"], "the right example of %s", a.Name)
	}
}

// example returns the code under a heading.
func example(t *testing.T, doc, heading string) string {
	_, section, _ := strings.Cut(doc, "\n# "+heading+"\n")
	blocks := new(comment.Parser).Parse("Example:\n" + section).Content
	require.Greater(t, len(blocks), 1)
	require.IsType(t, new(comment.Code), blocks[1])
	return blocks[1].(*comment.Code).Text
}

// asFile gives code a package clause and its imports.
func asFile(code string) string {
	file := "package example\n"
	for use, path := range map[string]string{
		"bytes.": "bytes", "context.": "context", "http.": "net/http", "net.": "net", "strconv.": "strconv",
		"strings.": "strings", "sql.": "database/sql", "sync.": "sync", "time.": "time", "rand.N": "math/rand/v2", "rand.Text": "crypto/rand",
		"retrykit.": "examples/" + kitcopy.Dir,
	} {
		if strings.Contains(code, use) {
			file += `import "` + path + "\"\n"
		}
	}
	return file + code
}
