package analyzers_test

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/report/retrymap"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

var programs = flag.Int("programs", 12, "how many to generate")

// functions is how many a generated program has. Any of them may call any other.
const functions = 6

// grammar gives the forms of each «symbol». A program compiles whichever are chosen, but need make no sense.
// The first form of a symbol leads to no recursion.
var grammar = map[string][]string{
	"function": {`(ctx context.Context, url string, n int, box *crate) (err error) {
var resp *http.Response
list, table, wait, ready := []int{«number», 503}, map[string]int{}, «duration», make(chan error, 1)
req, _ := http.NewRequestWithContext(«context», «method», «text», nil)
_, _, _, _, _, _ = resp, list, table, wait, ready, req
«statement»
«retry»
return «error»
}`},
	"retry": {
		"for range 3 {\n«operation»\nif err == nil { break }\n}",
		"for «head» {\n«statement»\n«operation»\nif «success» { «leave» }\n«statement»\n«pause»\n}",
		"for «head» {\n«operation»\nif «success» { «leave» }\nif «condition» { continue }\n«pause»\n}",
		"«operation»\nfor !(«success») {\n«pause»\n«operation»\n}",
		"err = func() error {\nagain:\n«operation»\nif !(«success») && «condition» {\n«pause»\ngoto again\n}\nreturn «error»\n}()",
		"err = repeat(«number», func() error {\n«statement»\n«operation»\nreturn «error»\n})",
		"for n = range count(«number») {\n«operation»\nif «success» { «leave» }\n«pause»\n}",
	},
	"head":    {"range 3", "", "i := 0; i < «number»; i++", "n = range list", "«condition»", "; ; n++"},
	"success": {"err == nil", "err == nil && resp.StatusCode == «number»", "err != nil || resp.StatusCode < 500", "!errors.Is(err, «error»)"},
	"leave":   {"break", "return nil", "return «error»"},
	"operation": {
		"resp, err = «client».Get(«text»)", `resp, err = «client».Post(«text», "", nil)`, "resp, err = «client».Do(req)",
		"err = box.try()", "err = «callee»(«context», «text», «number», box.next)", "resp, err = box.RoundTrip(req)",
	},
	"pause": {"pause()", "", "time.Sleep(«duration»)", "time.Sleep(wait); wait *= 2", "select {\ncase <-«context».Done(): return ctx.Err()\ncase <-time.After(«duration»):\n}"},
	"statement": {
		"n++", "n = «number»", "url = «text»", "wait = «duration»", "err = «error»", "«operation»", "«pause»", "«statement»\n«statement»",
		"list = append(list, «number»)", "list = make([]int, int(«number»)&^n)", "list = list[n:]", "table[«text»] = «number»", "delete(table, url)",
		"box = &crate{next: box, limit: «number», try: box.try}", "box.next = box", "box.RoundTripper = box", "box.try = func() error {\n«operation»\nreturn err\n}",
		"resp.Body.Close()", "defer resp.Body.Close()", `req.Header.Set("Idempotency-Key", «text»)`, "req = req.Clone(«context»)",
		"ctx, box.stop = context.WithTimeout(«context», «duration»)", "defer func() { if recover() != nil { err = «error» } }()",
		"if «condition» {\n«statement»\n} else {\n«statement»\n}", "if «condition» { panic(url) }", "if «condition» { return «error» }",
		"switch n {\ncase 1, 429:\n«statement»\nfallthrough\ndefault:\n«statement»\n}", "switch e := err.(type) {\ncase *crate: n = e.limit\ncase nil:\n«statement»\n}",
		"go func() {\n«operation»\nready <- err\n}()", "err = <-ready", "«retry»",
	},
	"condition": {"n < 5", "«number» > «number»", `«text» == ""`, "«error» != nil", "box.next == nil", "time.Since(box.born) < «duration»", "(«condition» || «condition»)"},
	"number":    {"n", "0", "-1", "3", "200", "429", "box.limit", "len(url)", "(n << n)", "(«number» - n)", "(«number» / n)", "rand.IntN(«number»)", "min(«number», n)"},
	"duration":  {"time.Second", "time.Duration(«number»)", "(time.Second << n)", "rand.N(«duration»)", "min(«duration», time.Minute)"},
	"text":      {"url", `"/v1/orders"`, `""`, "(«text» + «text»)", "time.Now().String()", "url[n:]", "string(rune(«number»))"},
	"error":     {"err", "errGaveUp", "error(nil)", "error(box)", "errors.Join(«error», err)", "«context».Err()"},
	"context":   {"ctx", "context.Background()", "context.WithoutCancel(«context»)"},
	"client":    {"client", "http.DefaultClient", "(&http.Client{Transport: box, Timeout: «duration»})"},
	"method":    {`"POST"`, `"GET"`, "url"},
	"callee":    strings.Fields(numbered(functions, "F# ")),
}

// toolbox is what generated functions build on.
const toolbox = `type crate struct {
	http.RoundTripper
	next  *crate
	limit int
	born  time.Time
	try   func() error
	stop  context.CancelFunc
}

func (c *crate) Error() string { return c.next.Error() }

func repeat[N ~int](n N, try func() error) error {
	if err := try(); err == nil || n <= 0 {
		return err
	}
	return repeat(n-1, try)
}

func count(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}
`

var symbol = regexp.MustCompile(`«\w+»`)

func expand(random *rand.Rand, text string, depth int) string {
	return symbol.ReplaceAllStringFunc(text, func(name string) string {
		forms := grammar[strings.Trim(name, "«»")]
		if depth <= 0 {
			forms = forms[:1]
		}
		return expand(random, forms[random.IntN(len(forms))], depth-1)
	})
}

func TestGeneratedProgramsCauseNoInternalError(t *testing.T) {
	t.Parallel()
	module := clitest.NewProject(t, "", "-- go.mod --\nmodule generated\n\ngo 1.24\n")
	for i := range *programs {
		program := expand(rand.New(rand.NewPCG(*seed, uint64(i))), numbered(functions, "\nfunc F#«function»\n"), 5)
		module.Write(fmt.Sprintf("p%d/p.go", i), preamble+toolbox+program)
	}
	result := ruletest.Lint(t, module.Dir, settings.Settings{}, analyzers.All(), "./...")
	for _, skip := range result.Skips {
		assert.False(t, skip.Bug, "%s: %s, in\n%s", skip.Position, skip.Reason, result.Sources[skip.Position.Filename])
	}
	require.NoError(t, retrymap.New(result, module.Dir, nil).WriteJSON(io.Discard))

	rules := map[string]bool{}
	for _, f := range result.Findings {
		rules[f.Rule] = true
	}
	assert.GreaterOrEqual(t, len(rules), 6, "the programs must come as far as the rules: %v", rules)
}
