package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

var (
	seed    = flag.Uint64("seed", 1, "of the random modules")
	modules = flag.Int("modules", 12, "how many random modules to try the gate on")
)

// helper returns package api, whose function Call retries a request, given how it makes that and what it does before the loop.
func helper(before, request string) string {
	return `-- api/api.go --
package api

import (
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
)

var client = &http.Client{Timeout: time.Second}

var _, _ = strconv.Itoa, io.EOF

func Call(method, path, body string) (err error) {
	` + before + `
	for range 3 {
		` + request + `
		var resp *http.Response
		if resp, err = client.Do(req); err == nil {
			return resp.Body.Close()
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}
`
}

const (
	anyMethod = `req, _ := http.NewRequest(method, "https://api.example.com"+path, strings.NewReader(body))`
	postOnly  = `req, _ := http.NewRequest("POST", "https://api.example.com"+path, strings.NewReader(body))`
)

// callers returns a file with a function for each call, named F0, F1 and so on.
func callers(pkg string, calls ...string) string {
	text := "package " + pkg + "\n\nimport \"shop/api\"\n\n"
	for i, call := range calls {
		text += fmt.Sprintf("func F%d(body string) error { return api.%s }\n", i, call)
	}
	return text
}

func post(path string) string { return fmt.Sprintf(`Call("POST", %q, body)`, path) }

// gates returns the outcomes of a run with the baseline, and of one with -since.
func gates(p *clitest.Project) []clitest.Outcome {
	return []clitest.Outcome{check(p), p.Run("-since", "HEAD")}
}

func accept(t *testing.T, p *clitest.Project) {
	require.Zero(t, p.Run("-write-baseline", "base.json").Exit)
	git(t, p, "init", "add .", "commit -m accepted")
}

func TestAFindingListsItsWritesAndTheGateAcceptsThemOneByOne(t *testing.T) {
	for name, request := range map[string]string{"the helper shows the fault": postOnly, "only its callers do": anyMethod} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, module+helper("", request)+"-- logs/a.go --\n"+callers("logs", post("/v1/logs"), post("/v1/gauges")))
			accept(t, p)
			p.Write("pay/a.go", callers("pay", post("/v1/refunds")))

			all := p.Run()
			require.Len(t, all.Lines(), 1)
			assert.Regexp(t, `it affects POST /v1/logs \((logs/)?a.go:5\), POST /v1/gauges \((logs/)?a.go:6\), POST /v1/refunds \(pay/a.go:5\)`, all.Stdout)
			var tree map[string]map[string][]struct {
				Related []struct{ Posn, Message string }
			}
			require.NoError(t, json.Unmarshal([]byte(p.Run("-json").Stdout), &tree))
			for _, rules := range tree {
				assert.Len(t, rules["nokey"][0].Related, 3)
			}
			log := p.Run("-format", "sarif").Stdout
			validSARIF(t, log)
			assert.Contains(t, log, `"uri": "pay/a.go"`)

			for _, out := range gates(p) {
				assert.Equal(t, 1, out.Exit)
				assert.Contains(t, out.Stdout, "POST /v1/refunds")
				assert.NotRegexp(t, "logs|gauges", out.Stdout)
			}

			p.Write("pay/a.go", "package pay\n\nimport \"shop/logs\"\n\nfunc Tell() error { return logs.F0(\"\") }\n")
			for _, out := range gates(p) {
				assert.Equal(t, clitest.Outcome{}, out, "to call an accepted write makes no new one")
			}
			p.Write("pay/a.go", "package pay\n")
			p.Write("logs/a.go", "package logs\n")
			for _, out := range gates(p) {
				assert.Zero(t, out.Exit, "nor does removing the callers")
			}
		})
	}
}

func TestADeferredCallIsAWriteOfItsOwn(t *testing.T) {
	p := newProject(t, module+helper("", anyMethod)+"-- logs/a.go --\n"+callers("logs", post("/v1/logs")))
	accept(t, p)
	p.Write("pay/a.go", `package pay

import "shop/api"

func Refund(early bool) {
	defer api.Call("POST", "/v1/refunds", "")
	if early {
		return
	}
	defer api.Call("GET", "/v1/balance", "")
}

func finally(path string) { defer api.Call("POST", path, "") }

func Void() { finally("/v1/voids") }
`)
	for _, out := range gates(p) {
		assert.Equal(t, 1, out.Exit)
		assert.Contains(t, out.Stdout, "it affects POST /v1/refunds (a.go:6), POST /v1/voids (a.go:15) (nokey)")
	}
}

func TestACommentAtACallerAcceptsItsOwnWriteOnly(t *testing.T) {
	const comment = " //retrylint:ignore nokey a gauge is overwritten\n"
	for _, request := range []string{postOnly, anyMethod} {
		p := clitest.NewProject(t, binary, module+helper("", request)+"-- logs/a.go --\n"+callers("logs", post("/v1/gauges")))
		p.Replace("logs/a.go", "body) }\n", "body) }"+comment)
		assert.Equal(t, clitest.Outcome{}, p.Run())

		p.Write("logs/b.go", strings.Replace(callers("logs", post("/v1/refunds")), "F0", "Refund", 1))
		out := p.Run()
		require.Len(t, out.Lines(), 1)
		assert.Contains(t, out.Stdout, "POST /v1/refunds")
		assert.NotContains(t, out.Stdout, "gauges")
	}

	p := newProject(t, module+helper("", postOnly)+"-- pay/a.go --\n"+callers("pay", post("/v1/refunds")))
	p.Write("api/own.go", "package api\n\nfunc Gauge() error { return "+`Call("POST", "/v1/gauges", "")`+" }"+comment)
	assert.Empty(t, p.Run("./api").Stdout)
	assert.Contains(t, p.Run().Stdout, "it affects POST /v1/refunds (pay/a.go:5) (nokey)", "a comment beside the helper does not speak for other packages")
	p.Replace("api/api.go", "client.Do(req); err == nil {\n", "client.Do(req); err == nil {"+comment)
	assert.Zero(t, p.Run().Exit, "one at the cause does")
}

func TestANewBodyForAFixedPathIsANewWrite(t *testing.T) {
	p := newProject(t, module+"-- pay/a.go --\n"+callers("pay", `RPC("charge")`)+`-- api/api.go --
package api

import (
	"net/http"
	"strings"
)

func retry(f func() error) (err error) {
	for range 3 {
		if err = f(); err == nil {
			break
		}
	}
	return err
}

func RPC(command string) error {
	return retry(func() error {
		_, err := http.Post("https://api.example.com/v1/commands", "text/plain", strings.NewReader(command))
		return err
	})
}
`)
	accept(t, p)
	p.Write("pay/a.go", callers("pay", `RPC("charge")`, `RPC("refund")`))
	for _, out := range gates(p) {
		assert.Equal(t, 1, out.Exit)
		assert.Contains(t, out.Stdout, "it affects POST /v1/commands (pay/a.go:6) (nokey)")
	}
}

func TestABaselineOfFormat1AcceptsAllWrites(t *testing.T) {
	p := newProject(t, module+helper("", postOnly)+"-- pay/a.go --\n"+callers("pay", post("/v1/refunds"))+`-- base.json --
{"format": "retrylint-baseline", "version": 1, "findings": [
  {"package": "shop/api", "file": "api.go", "in": "Call", "rule": "nokey", "code": "client.Do(req)", "before": "0", "after": "0"}]}
`)
	out := check(p)
	assert.Zero(t, out.Exit)
	assert.Contains(t, out.Stderr, "base.json accepts 1 finding for all callers")

	require.Zero(t, p.Run("-write-baseline", "base.json").Exit)
	recorded := p.Read("base.json")
	assert.Contains(t, recorded, `"version": 2`)
	assert.Contains(t, recorded, `"operation": "POST /v1/refunds"`)
	assert.Equal(t, clitest.Outcome{}, check(p))
	assert.Equal(t, clitest.Outcome{}, check(p, "./pay"))
	require.Zero(t, p.Run("-write-baseline", "base.json", "./pay").Exit)
	assert.Equal(t, recorded, p.Read("base.json"), "the entry is needed, though its finding stands outside that run")
}

func TestTheGateFailsOnEveryNewWrite(t *testing.T) {
	faults := []struct{ rule, before, request string }{
		{"nokey", "", anyMethod},
		{"nokey", "", postOnly},
		{"keyinloop", "", anyMethod + `; req.Header.Set("Idempotency-Key", strconv.Itoa(rand.Int()))`},
		{"keyreuse", "", anyMethod + `; req.Header.Set("Idempotency-Key", "shop")`},
		{"keyreuse", "", postOnly + `; req.Header.Set("Idempotency-Key", "shop")`},
		{"bodyreuse", "reader := io.NopCloser(strings.NewReader(body))", `req, _ := http.NewRequest(method, "https://api.example.com"+path, reader)`},
	}
	for i := range *modules {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			random := rand.New(rand.NewPCG(*seed, uint64(i)))
			fault := faults[i%len(faults)]
			p := newProject(t, module+helper(fault.before, fault.request)+"-- .retrylint.yml --\nenable: ["+fault.rule+"]\n")

			// Callers reach the helper through some wrappers.
			wrappers, entry := "package api\n", "Call"
			for depth := range random.IntN(6) {
				name := fmt.Sprintf("Via%d", depth)
				wrappers += fmt.Sprintf("\nfunc %s(method, path, body string) error { return %s(method, path, body) }\n", name, entry)
				entry = name
			}
			p.Write("api/wrappers.go", wrappers)
			call := func(method, path string) string { return fmt.Sprintf("%s(%q, %q, body)", entry, method, path) }

			packages := []string{"billing", "orders", "stock"}[:1+random.IntN(3)]
			for _, pkg := range packages {
				calls := []string{call("POST", "/v1/"+pkg)}
				for n := range random.IntN(3) {
					calls = append(calls, call([]string{"POST", "PATCH", "GET"}[random.IntN(3)], fmt.Sprintf("/v1/%s/%d", pkg, n)))
				}
				p.Write(pkg+"/a.go", callers(pkg, append(calls, call("GET", "/v1/refunds"))...))
			}
			require.Equal(t, 1, p.Run().Exit, "the module has no fault to accept")
			accept(t, p)
			for _, out := range gates(p) {
				require.Zero(t, out.Exit, out.Stdout)
			}

			pkg, refund := packages[random.IntN(len(packages))], call("POST", "/v1/refunds")
			changes := []func(){
				func() { p.Write(pkg+"/b.go", strings.Replace(callers(pkg, refund), "F0", "Refund", 1)) },
				func() { p.Write("accounts/a.go", callers("accounts", refund)) },
				func() { p.Write("zones/a.go", callers("zones", refund)) },
				func() { p.Write("api/own.go", "package api\n\nfunc Refund(body string) error { return "+refund+" }\n") },
				func() { p.Replace(pkg+"/a.go", call("POST", "/v1/"+pkg), refund) },
			}
			if !strings.Contains(fault.request, `"POST"`) {
				changes = append(changes, func() { p.Replace(pkg+"/a.go", call("GET", "/v1/refunds"), refund) })
			}
			for _, n := range random.Perm(len(changes))[:2] {
				changes[n]()
				for _, out := range gates(p) {
					assert.Equal(t, 1, out.Exit, "change %d, through %s: %s", n, entry, out.Stderr)
					assert.Contains(t, out.Stdout, "POST /v1/refunds", "change %d, through %s", n, entry)
				}
				git(t, p, "checkout .", "clean -fd")
			}
		})
	}
}
