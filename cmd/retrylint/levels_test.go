package main

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// retrying returns a package whose only function repeats a GET, given the head of the loop, what counts as success, and the wait.
func retrying(pkg, head, success, wait string) string {
	return fmt.Sprintf(`-- %s/a.go --
package %[1]s

import (
	"context"
	"errors"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Second}

func Get(ctx context.Context, url string) error {
	for %s {
		resp, err := client.Get(url)
		if err == nil {
			resp.Body.Close()
		}
		if err == nil && %s {
			return nil
		}
		%s
	}
	return errors.Join(ctx.Err(), errors.New("gave up"))
}
`, pkg, head, success, wait)
}

var levelLine = regexp.MustCompile(`^(\w+)/a.go:\d+:\d+: (\w+): .* \((\w+)\)$`)

func TestALevelFollowsFromTheTrial(t *testing.T) {
	p := newProject(t, module+
		retrying("brief", "range 3", "resp.StatusCode == 200", "time.Sleep(time.Second)")+
		retrying("hasty", "range 3", "resp.StatusCode < 500", "")+
		retrying("slow", "range 5", "resp.StatusCode == 200", "time.Sleep(time.Minute)")+
		retrying("endless", "", "resp.StatusCode == 200", "time.Sleep(time.Second)"))
	var levels []string
	for _, line := range p.Run("-fixeddelay", "-retry4xx", "-ctxsleep").Lines() {
		levels = append(levels, levelLine.ReplaceAllString(line, "$1 $3 $2"))
	}
	assert.ElementsMatch(t, []string{
		"brief fixeddelay note", "brief retry4xx note", "brief ctxsleep note",
		"hasty fixeddelay warning",
		"slow fixeddelay note", "slow retry4xx warning", "slow ctxsleep warning",
		"endless fixeddelay warning", "endless retry4xx warning", "endless ctxsleep note",
	}, levels)
}

func TestFailNamesTheLeastLevelThatFails(t *testing.T) {
	p := newProject(t, shop)
	assert.Equal(t, 1, p.Run("-fail", "error").Exit)
	assert.Equal(t, 1, p.Run("-fail", "warning", "./api").Exit)
	out := p.Run("-fail", "error", "./api")
	assert.Zero(t, out.Exit)
	assert.Equal(t, []string{fetchFinding}, found(out), "what does not fail is still printed")
	assert.Contains(t, p.Run("-fail", "fatal").Stderr, "the levels are error, warning and note")

	p.Write(".retrylint.yml", "fail: warning\nlevels: {nokey: note, notimeout: note}\n")
	assert.Zero(t, p.Run().Exit)
	assert.Equal(t, 1, p.Run("-fail", "note").Exit, "the flag wins")
	assert.Contains(t, p.Run().Stdout, ": note: POST")
	assert.Contains(t, p.Run("-json").Stdout, `"level": "note"`)
	assert.Contains(t, p.Run("-format", "github").Stdout, "::notice file=pay/charge.go")
	assert.Equal(t, "note", validSARIF(t, p.Run("-format", "sarif").Stdout).Runs[0].Results[0].Level)
}

func TestSettingsNameTheBaseline(t *testing.T) {
	p := newProject(t, shop+"-- .retrylint.yml --\nbaseline: base.json\n")
	assert.Contains(t, p.Run().Stderr, "cannot read the baseline")
	require.Zero(t, p.Run("-write-baseline", "base.json").Exit)
	assert.Equal(t, clitest.Outcome{}, p.In("pay").Run())
	assert.Len(t, p.Run("-baseline", "off").Lines(), 2)
}

func TestOnlyTestHelpersArePassedOver(t *testing.T) {
	p := newProject(t, module+"-- api/fetch.go --\n"+fetch("api")+`-- api/env.go --
package api

import (
	"net/http"
	"testing"
)

var quiet = testing.Testing()

func Start(t testing.TB, url string) { await(url); shared(url) }

func await(url string) { http.Get(url) }

func shared(url string) { http.Get(url) }

func Warm(url string) { shared(url) }

type Fixture struct{ t *testing.T }

func (f *Fixture) Get(url string) { http.Get(url) }
`)
	assert.Equal(t, []string{"api/env.go:14 notimeout", fetchFinding}, found(p.Run()))
	assert.Len(t, p.Run("-tests").Lines(), 4)
}
