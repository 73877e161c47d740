package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

func TestSettingsFile(t *testing.T) {
	p := newProject(t, shop+"-- api/fetch_test.go --\n"+fetch("api_test")+"-- examples/broken/a.go --\npackage broken\nvar _ = nothing\n")
	p.Write(".retrylint.yml", windows("exclude: [examples/]\ntests: true\ndisable: [nokey]\n"))
	out := p.Run()
	assert.Equal(t, []string{fetchFinding, "api/fetch_test.go:6 notimeout"}, found(out))
	assert.Empty(t, out.Stderr, "what is excluded need not load")
	assert.Equal(t, []string{fetchFinding}, found(p.Run("-tests=false")), "flags win")
	assert.Equal(t, []string{"charge.go:13 nokey"}, found(p.In("pay").Run("-nokey")))

	p.Write(".retrylint.yml", "exclude: [examples, fetch.go]\nidempotent: [/v1/charges]\n")
	p.Write("api/other.go", "package api\n")
	assert.Equal(t, clitest.Outcome{}, p.Run())

	p.Write(".retrylint.yml", "# ours\nstrikt: true\n")
	for _, args := range [][]string{nil, {"map"}} {
		out = p.Run(args...)
		assert.Equal(t, 2, out.Exit)
		assert.Contains(t, out.Stderr, `.retrylint.yml: line 2: unknown key "strikt"; did you mean "strict"?`)
	}
}

func TestSettingsNameAKey(t *testing.T) {
	p := newProject(t, module+"-- pay/charge.go --\n"+charge)
	p.Replace("pay/charge.go", `resp, err = client.Post(base+"/v1/charges", "text/plain", nil)`,
		`req, _ := http.NewRequest("POST", base+"/v1/charges", nil); req.Header.Set("X-Once", base); resp, err = client.Do(req)`)
	assert.Equal(t, []string{chargeFinding}, found(p.Run()))
	p.Write(".retrylint.yml", "keys: [X-Once]\n")
	assert.Equal(t, clitest.Outcome{}, p.Run())
}

func TestSettingsShapeTheFixes(t *testing.T) {
	p := newProject(t, module+"-- a.go --\n"+missingJitter+"-- b.go --\n"+fetch("shop")+
		"-- .retrylint.yml --\nenable: [notimeout, unboundedloop]\ntimeout: 45s\nattempts: 7\n")
	p.Replace("a.go", "i < 3", "")
	p.Replace("b.go", "(*http.Response, error) {\n\treturn http.Get(url)", "{\n\tif resp, err := http.Head(url); err == nil {\n\t\tresp.Body.Close()\n\t}")
	p.Replace("a.go", "\treturn nil, err\n", "")
	out := p.Run("-fix")
	assert.Zero(t, out.Exit, out.Stdout)
	assert.Regexp(t, `>= (6|7)\b`, p.Read("a.go"))
	assert.Contains(t, p.Read("a.go"), "time.Sleep(time.Second)", "fixeddelay is off")
	assert.Contains(t, p.Read("b.go"), "45 * time.Second")
}
