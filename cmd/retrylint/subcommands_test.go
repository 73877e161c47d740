package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

func TestHelpAndExplain(t *testing.T) {
	p := newProject(t, "")
	help := p.Run("help")
	assert.Zero(t, help.Exit)
	assert.Contains(t, help.Stdout, "-write-baseline file")
	assert.Equal(t, help, p.Run("-h"))
	for _, a := range analyzers.All() {
		assert.Contains(t, help.Stdout, "\n  "+a.Name+" ")
		assert.Regexp(t, "(?s)^"+a.Name+" reports .*Why it matters.*Wrong.*\tfunc .*Right.*When to ignore it", p.Run("explain", a.Name).Stdout)
	}
}

func TestVersion(t *testing.T) {
	p := newProject(t, "")
	assert.Regexp(t, `^retrylint (v\d\S+|\(devel\))\n$`, p.Run("version").Stdout)
	assert.Equal(t, p.Run("version"), p.Run("--version"))
}

func TestInit(t *testing.T) {
	p := newProject(t, module+"-- sub/a.go --\npackage sub\n")
	assert.Contains(t, p.In("sub").Run("init").Stdout, "wrote ")
	assert.Equal(t, clitest.Outcome{}, p.Exec("go", "build", "./internal/retrykit"))
	assert.Contains(t, p.Run("init").Stdout, "is up to date")

	p.Write("internal/retrykit/mine.go", "package retrykit\n")
	refused := p.Run("init")
	assert.Equal(t, 2, refused.Exit)
	assert.Contains(t, refused.Stderr, "mine.go was not written by retrylint")
}
