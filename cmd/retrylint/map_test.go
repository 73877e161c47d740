package main

import (
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func mapProject(t *testing.T, name string) *clitest.Project {
	archive, err := os.ReadFile("testdata/map/" + name + ".txtar")
	require.NoError(t, err)
	return newProject(t, module+string(archive))
}

func TestMapCountsTheRequestsThatAServerGets(t *testing.T) {
	p := mapProject(t, "nested")
	var drawn struct {
		Retries []struct{ Requests int }
	}
	require.NoError(t, json.Unmarshal([]byte(p.Run("map", "-json").Stdout), &drawn))
	require.Len(t, drawn.Retries, 2)

	server := retrytest.NewServer(retrytest.Status(http.StatusBadGateway))
	defer server.Close()
	require.Equal(t, clitest.Outcome{}, p.Exec("go", "run", ".", server.URL))

	assert.Len(t, server.Attempts(), 12)
	assert.Len(t, server.Attempts(), drawn.Retries[0].Requests)
}

// Each archive holds a program, and in map.FORMAT what is printed for it.
func TestMapFormats(t *testing.T) {
	for _, name := range []string{"nested", "layers", "policies", "callers", "unknown", "shown", "defaults", "formulas"} {
		t.Run(name, func(t *testing.T) {
			p := mapProject(t, name)
			require.Contains(t, p.Files(), "map.table")
			for file, want := range p.Files() {
				if format, ok := strings.CutPrefix(file, "map."); ok {
					assert.Equal(t, clitest.Outcome{Stdout: want}, p.Run("map", "-format", format), format)
				}
			}
		})
	}
}

func TestMapTakesTheValuesOfProduction(t *testing.T) {
	requests := func(p *clitest.Project, args ...string) map[string]string {
		var drawn struct {
			Retries []struct {
				Operation string
				Requests  json.RawMessage
			}
		}
		out := p.Run(append([]string{"map", "-json"}, args...)...)
		require.NoError(t, json.Unmarshal([]byte(out.Stdout), &drawn), out.Stderr)
		most := map[string]string{}
		for _, r := range slices.Backward(drawn.Retries) {
			most[r.Operation] = string(r.Requests)
		}
		return most
	}

	p := mapProject(t, "formulas")
	assert.Subset(t, requests(p, "-value", "MaxRetries=2", "-value", "left=9"), map[string]string{"GET /twice": "9", "GET /thrice": "9", "GET /again": "10"})
	assert.Subset(t, requests(p, "-value", "Client.MaxRetries=0"), map[string]string{"GET /twice": "1", "GET /thrice": "3"})
	for complaint, value := range map[string]string{`no retry reads a setting named "MaxRetrys"`: "MaxRetrys=2", "it needs a name and a number": "MaxRetries"} {
		out := p.Run("map", "-value", value)
		assert.Equal(t, 2, out.Exit)
		assert.Contains(t, out.Stderr, complaint)
	}

	archive, err := os.ReadFile("testdata/map/defaults.txtar")
	require.NoError(t, err)
	p = clitest.NewProject(t, binary, module+string(archive))
	assert.Subset(t, requests(p, "-value", "retries=9,tries=2,limit=2,SHOP_TRIES=2,Attempts=2,Rounds=2"),
		map[string]string{"GET /option": "10", "GET /flag": "2", "GET /flagvar": "2", "GET /env": "2", "GET /fallback": "2", "GET /or": "2"})
}

func TestNestedRetryGivesTheProductOfSettings(t *testing.T) {
	p := mapProject(t, "formulas")
	out := p.Run("-nestedretry")
	assert.Contains(t, out.Stdout, "one call can make (MaxRetries+1)² requests;")
	assert.Contains(t, out.Stdout, "one call can make 3×(MaxRetries+1) requests;")

	p.Write("new.go", "package a\n\nfunc New() *Client { return &Client{MaxRetries: 3} }\n")
	assert.Regexp(t, `warning: .* one call can make 4 x 4 = 16 requests by default;`, p.Run("-nestedretry").Stdout)
}

func TestMapKeepsTheUsersTextAsText(t *testing.T) {
	p := newProject(t, module+`-- a.go --
package a

import "net/http"

func Get() {
	for range 2 {
		if _, err := http.Get("https://user:secret@example.com/a\"]\n\t\x1b[31m<b>%%{x}--> |\u202e?token=secret"); err == nil {
			return
		}
	}
}
`)
	table := p.Run("map")
	require.Len(t, table.Lines(), 2)
	assert.Contains(t, table.Stdout, `GET /a"]\n\t\x1b[31m<b>%%{x}--> |\u202e  `)

	picture := p.Run("map", "-format", "mermaid")
	require.Len(t, picture.Lines(), 2)
	bare := regexp.MustCompile(`#\d+;|<br>`).ReplaceAllString(picture.Lines()[1], "")
	assert.Regexp(t, `^  r1\["[a-zA-Z0-9 /.,-]+"\]$`, bare)

	data := p.Run("map", "-json")
	assert.True(t, json.Valid([]byte(data.Stdout)))
	assert.NotContains(t, table.Stdout+picture.Stdout+data.Stdout, "secret")
}

func TestMapShowsRetrykitWhereItIsUsed(t *testing.T) {
	p := newProject(t, module)
	require.Zero(t, p.Run("init").Exit)
	p.Write("a.go", `package a

import "shop/internal/retrykit"

func Get(base string) { retrykit.NewClient().Get(base + "/kit") }
`)
	table := p.Run("map").Lines()
	require.Len(t, table, 2)
	assert.Regexp(t, `^1 +a.go:5 +GET /kit `, table[1])
}

func TestMapNeedsNoKeyForWhatIsIdempotent(t *testing.T) {
	p := newProject(t, module+"-- a.go --\n"+charge+"-- .retrylint.yml --\nidempotent: [/v1/charges]\n")
	assert.Contains(t, p.Run("map").Stdout, " not needed ")
}

func TestMapOfNoRetries(t *testing.T) {
	p := newProject(t, module+"-- a.go --\n"+fetch("a"))
	assert.Equal(t, clitest.Outcome{Stdout: "no retries found\n"}, p.Run("map"))
	assert.JSONEq(t, `{"retries": []}`, p.Run("map", "-json").Stdout)
}

func TestMapInTrouble(t *testing.T) {
	p := newProject(t, module+"-- pay/pay.go --\n"+charge+"-- broken/a.go --\npackage broken\n\nvar n int = missing\n")
	partial := p.Run("map")
	assert.Equal(t, 2, partial.Exit)
	assert.Contains(t, partial.Stdout, "pay/pay.go:")
	assert.Contains(t, partial.Stderr, "cannot analyse shop/broken")

	for complaint, args := range map[string][]string{
		"table, json, mermaid": {"map", "-format", "sarif"},
		"contradicts":          {"map", "-json", "-format", "mermaid"},
		"-fix":                 {"map", "-fix"},
	} {
		refused := p.Run(args...)
		assert.Equal(t, 2, refused.Exit)
		assert.Empty(t, refused.Stdout)
		assert.Contains(t, refused.Stderr, complaint)
	}
}
