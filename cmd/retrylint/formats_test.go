package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

func TestJSON(t *testing.T) {
	p := newProject(t, shop+"-- broken/a.go --\npackage broken\nvar _ = nothing\n")
	out := p.Run("-json")
	assert.Equal(t, 2, out.Exit)
	var tree map[string]map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(out.Stdout), &tree))
	assert.Contains(t, string(tree["shop/broken"]["load"]), "undefined: nothing")

	var diagnostics []struct{ Posn, End, Message string }
	require.NoError(t, json.Unmarshal(tree["shop/pay"]["nokey"], &diagnostics))
	require.Len(t, diagnostics, 1)
	assert.Contains(t, diagnostics[0].Posn, p.Path("pay/charge.go")+":13:")
	assert.Equal(t, p.Path("pay/charge.go")+":13:65", diagnostics[0].End)
	assert.Contains(t, diagnostics[0].Message, "/v1/charges")
}

// awkward is a module below its repository's root, with a name, a line and a message that need escaping.
func awkward(t *testing.T) *clitest.Project {
	p := newProject(t, "-- .git/HEAD --\n-- my service,1/go.mod --\nmodule shop\n").In("my service,1")
	p.Write("pay/größe.go", charge)
	p.Replace("pay/größe.go", `resp, err = client.Post(base+"/v1/charges"`, `/*é😀*/ resp, err = client.Post(base+"/v1/{0}/[a](b)/%41"`)
	return p
}

// byteColumn returns the column of a project's only finding.
func byteColumn(t *testing.T, p *clitest.Project) (column int) {
	_, position, _ := strings.Cut(p.Run().Stdout, ".go:13:")
	_, err := fmt.Sscanf(position, "%d:", &column)
	require.NoError(t, err)
	return column
}

func TestGitHubAnnotations(t *testing.T) {
	p := awkward(t)
	out := p.Run("-format", "github")
	assert.Equal(t, 1, out.Exit)
	require.Len(t, out.Lines(), 1)
	assert.Contains(t, out.Stdout, fmt.Sprintf("::error file=my service%%2C1/pay/größe.go,line=13,col=%d,endColumn=79,title=retrylint nokey::", byteColumn(t, p)-4))
	assert.Contains(t, out.Stdout, "/%2541")
}

func TestGitHubLogListsWhatGetsNoAnnotation(t *testing.T) {
	p := newProject(t, module+"-- a.go --\npackage shop\nimport \"net/http\"\nfunc Warm() {\n"+strings.Repeat("http.Get(\"https://example.com\")\n", 11)+"}\n")
	lines := p.Run("-format", "github").Lines()
	require.Len(t, lines, 11+1+11)
	assert.Contains(t, lines[11], "lists all 11 findings")
	assert.Equal(t, p.Run().Lines(), lines[12:])
}

type sarifLog struct {
	Runs []struct {
		Tool struct {
			Driver struct {
				Rules []struct {
					ID                                      string
					ShortDescription, FullDescription, Help struct{ Text string }
				}
			}
		}
		Invocations []struct {
			ExecutionSuccessful        bool
			ToolExecutionNotifications []struct{ Message struct{ Text string } }
		}
		Results []struct {
			RuleID, Level       string
			RuleIndex           int
			Message             struct{ Text string }
			PartialFingerprints map[string]string
			Locations           []struct {
				PhysicalLocation struct {
					ArtifactLocation struct{ URI string }
					Region           struct{ StartLine, StartColumn, EndLine, EndColumn int }
				}
			}
		}
	}
}

var sarifSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	return compiler.Compile("testdata/sarif-schema-2.1.0.json")
})

func validSARIF(t *testing.T, text string) (log sarifLog) {
	schema, err := sarifSchema()
	require.NoError(t, err)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	require.NoError(t, err)
	require.NoError(t, schema.Validate(document))
	require.NoError(t, json.Unmarshal([]byte(text), &log))
	require.Len(t, log.Runs, 1)
	return log
}

func TestSARIF(t *testing.T) {
	p := awkward(t)
	log := p.Run("-format", "sarif").Stdout
	assert.Len(t, regexp.MustCompile(`"defaultConfiguration": {\s+"level": "error"`).FindAllString(log, -1), 8, "the rules on work that is done twice, or lost")
	run := validSARIF(t, log).Runs[0]
	for _, rule := range run.Tool.Driver.Rules {
		assert.NotEmpty(t, rule.ShortDescription.Text, rule.ID)
		assert.NotEmpty(t, rule.FullDescription.Text, rule.ID)
		assert.Less(t, len(rule.FullDescription.Text), 1024, rule.ID)
		assert.NotEmpty(t, rule.Help.Text, rule.ID)
	}
	require.Len(t, run.Results, 1)
	result := run.Results[0]
	assert.Equal(t, "nokey", result.RuleID)
	assert.Equal(t, "nokey", run.Tool.Driver.Rules[result.RuleIndex].ID)
	assert.Equal(t, "error", result.Level)
	assert.Contains(t, result.Message.Text, `/{{0}}/\[a\](b)/`)
	place := result.Locations[0].PhysicalLocation
	assert.Equal(t, "my%20service,1/pay/gr%C3%B6%C3%9Fe.go", place.ArtifactLocation.URI)
	assert.Equal(t, 13, place.Region.StartLine)
	assert.Equal(t, byteColumn(t, p)-3, place.Region.StartColumn)
	assert.Equal(t, 13, place.Region.EndLine)
	assert.Equal(t, place.Region.StartColumn+len(`(base+"/v1/{0}/[a](b)/%41", "text/plain", nil)`), place.Region.EndColumn)

	p.Replace("pay/größe.go", "func Charge", "// Charge has moved.\nfunc Charge")
	moved := validSARIF(t, p.Run("-format", "sarif").Stdout).Runs[0].Results[0]
	assert.NotEmpty(t, result.PartialFingerprints["primaryLocationLineHash"], "the one that GitHub reads")
	assert.Equal(t, result.PartialFingerprints, moved.PartialFingerprints)
}

func TestSARIFOfAFailedRun(t *testing.T) {
	p := newProject(t, module+"-- a.go --\npackage shop\nvar _ = nothing\n")
	run := validSARIF(t, p.Run("-format", "sarif").Stdout).Runs[0]
	assert.False(t, run.Invocations[0].ExecutionSuccessful)
	assert.Empty(t, run.Results)
}

// GitHub refuses the whole log of a run that is not successful.
func TestSARIFWithABrokenPackage(t *testing.T) {
	out := newProject(t, shop+"-- broken/a.go --\npackage broken\nvar _ = nothing\n").Run("-format", "sarif")
	assert.Equal(t, 2, out.Exit)
	run := validSARIF(t, out.Stdout).Runs[0]
	assert.True(t, run.Invocations[0].ExecutionSuccessful)
	assert.Contains(t, run.Invocations[0].ToolExecutionNotifications[0].Message.Text, "cannot analyse shop/broken")
	assert.Len(t, run.Results, 2)
}
