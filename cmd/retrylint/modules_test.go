package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// moduleIn returns a module with one finding.
func moduleIn(dir, name string) string {
	return "-- " + dir + "/go.mod --\nmodule " + name + "\n\ngo 1.22\n-- " + dir + "/a.go --\n" + fetch(name)
}

func TestWorkspaceWhoseRootIsAModule(t *testing.T) {
	p := newProject(t, "-- go.work --\ngo 1.22\nuse .\nuse ./svc/sub\n"+moduleIn(".", "root")+moduleIn("svc/sub", "sub")+moduleIn("tools", "tools"))
	out := p.Run("./...")
	assert.Equal(t, []string{"a.go:6 notimeout", "svc/sub/a.go:6 notimeout"}, found(out))
	assert.Equal(t, "retrylint: left out 1 nested module, which -modules would cover; -v has the list\n", out.Stderr)

	out = p.Run("./svc/...")
	assert.Equal(t, []string{"svc/sub/a.go:6 notimeout"}, found(out))
	assert.Empty(t, out.Stderr)

	p.Write("svc/sub/.retrylint.yml", "disable: [notimeout]\n")
	out = p.Run("-modules")
	assert.Equal(t, []string{"a.go:6 notimeout", "tools/a.go:6 notimeout"}, found(out), "a module's own settings hold")
	assert.Empty(t, out.Stderr)
}

func TestNestedModulesAreNamed(t *testing.T) {
	p := newProject(t, module+"-- a.go --\npackage shop\n"+moduleIn("sub", "sub")+moduleIn("testdata/x", "x")+
		moduleIn("examples", "examples")+"-- .retrylint.yml --\nexclude: [examples]\n")
	const note = "left out the nested module in sub, which -modules would cover"
	assert.Equal(t, clitest.Outcome{Stderr: "retrylint: " + note + "\nretrylint: analysed 1 package\n"}, p.Run("-v"))
	invocation := validSARIF(t, p.Run("-format", "sarif").Stdout).Runs[0].Invocations[0]
	assert.True(t, invocation.ExecutionSuccessful)
	require.Len(t, invocation.ToolExecutionNotifications, 1)
	assert.Equal(t, note, invocation.ToolExecutionNotifications[0].Message.Text)
}

func TestModulesShareAReportAndABaseline(t *testing.T) {
	p := newProject(t, moduleIn("a", "a")+moduleIn("a/deep", "deep")+"-- empty/go.mod --\nmodule empty\n")
	assert.Contains(t, p.Run().Stderr, "or with -modules")
	out := p.Run("-modules")
	assert.Equal(t, []string{"a/a.go:6 notimeout", "a/deep/a.go:6 notimeout"}, found(out))
	assert.Equal(t, 1, out.Exit)
	assert.Contains(t, p.Run("why", "a/deep/a.go:6").Stdout, "reported at a.go:6", "a place needs no -modules")

	require.Zero(t, p.Run("-modules", "-write-baseline", "base.json").Exit)
	assert.Equal(t, clitest.Outcome{}, check(p, "-modules"))

	out = p.Run("-modules", "-fix", "-unsafe-fixes")
	require.Zero(t, out.Exit, out.Stderr)
	assert.Contains(t, out.Stderr, "fixed 2 findings in 2 files")
}

func TestModulesOfOnePathKeepTheirFindings(t *testing.T) {
	p := newProject(t, moduleIn("a", "example")+moduleIn("b", "example"))
	assert.Equal(t, []string{"a/a.go:6 notimeout", "b/a.go:6 notimeout"}, found(p.Run("-modules")))
}

func TestABrokenModuleLeavesTheOthersAnalysed(t *testing.T) {
	p := newProject(t, moduleIn("a", "a")+"-- bad/go.mod --\njunk\n")
	out := p.Run("-modules")
	assert.Equal(t, []string{"a/a.go:6 notimeout"}, found(out))
	assert.Contains(t, out.Stderr, "unknown directive: junk")
	assert.Equal(t, 2, out.Exit)
}
