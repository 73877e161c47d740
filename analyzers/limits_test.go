package analyzers_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

// preamble starts each program that these tests make up.
const preamble = `package p

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"
)

var (
	client    = &http.Client{Timeout: time.Second}
	errGaveUp = errors.New("gave up")
	_         context.Context
)

func pause() { time.Sleep(rand.N(time.Second)) }

`

// numbered returns a text n times, with # for 0, 1 and so on, and @ for the number after.
func numbered(n int, text string) (all string) {
	for i := range n {
		all += strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(text)
	}
	return all
}

// withSetUp returns a function that runs some statements, which may change url, and then retries a POST with no key.
func withSetUp(statements string) string {
	return `func Send(url string, n int) (err error) {
` + statements + `
	for range 3 {
		if _, err = client.Post(url, "", nil); err == nil { // want "nokey"
			break
		}
		pause()
	}
	return err
}
`
}

// hardPrograms would each crash an interpreter that had no bounds, or blind one that had the wrong ones.
var hardPrograms = map[string]string{
	"zero_first_wait": `func Get(ctx context.Context, url string) (err error) {
	req, _ := http.NewRequestWithContext(ctx, "GET", url, nil)
	for attempt := 0; attempt < 3; attempt++ {
		time.Sleep(time.Duration(attempt) * time.Second) // want "ctxsleep" "fixeddelay"
		if _, err = client.Do(req); err == nil {
			break
		}
	}
	return err
}`,

	"impossible_lengths": withSetUp(`less, huge, list := -2, 1<<50, []string{"a", "b"}
	for _, size := range []int{less, huge} {
		for _, part := range append(make([]string, size), list[size:]...) {
			url += part
		}
		list = append(list[1:size], list[size])
	}`),

	"doubling_string": withSetUp(`path := "/a"` + numbered(60, "\npath += path") + "\nurl += path"),

	"doubling_struct": "type pair struct{ a, b any }\n" +
		withSetUp("var tree any = n"+numbered(60, "\ntree = pair{tree, tree}")+"\nif tree == nil { url = \"\" }"),

	"doubling_calls": numbered(40, "func fan#(n int) int { return fan@(n) + fan@(n+1) }\n") + "func fan40(n int) int { return n }\n" +
		withSetUp("n = fan0(n)"),

	"endless_recursion": "func deeper(path string) string { return deeper(path+\"/\") + \"/\" }\n" + withSetUp("if n > 0 { url = deeper(url) }"),

	"transport_that_embeds_itself": `type loop struct{ http.RoundTripper }

func Get(url string) (err error) {
	transport := new(loop)
	transport.RoundTripper = transport
	for range 3 {
		if _, err = (&http.Client{Transport: transport, Timeout: time.Second}).Get(url); err == nil {
			break
		}
		time.Sleep(time.Second) // want "fixeddelay"
	}
	return err
}`,

	// However much ran before, a helper's own callees are read: here they hold the jitter, and hide that there is none.
	"helpers_after_long_setup": `func spread(d time.Duration) time.Duration { return d + rand.N(d) }
func same(d time.Duration) time.Duration   { return d }
func jittered() time.Duration              { return spread(time.Second) }
func steady() time.Duration                { return same(time.Second) }

func Get(url string, n int) (err error) {
` + numbered(3000, "n = n*3 + #\n") + `
	for range 3 {
		if _, err = client.Get(url); err == nil {
			break
		}
		time.Sleep(jittered())
	}
	for range n {
		if _, err = client.Head(url); err == nil {
			break
		}
		time.Sleep(steady()) // want "fixeddelay"
	}
	return err
}`,

	// The users of a helper share no budget.
	"many_users_of_a_helper": `func again(try func() error) (err error) {
	for range 3 {
		if err = try(); err == nil {
			break
		}
		pause()
	}
	return err
}
` + numbered(60, `func Send#(url string, n int) error {
	return again(func() error {
		`+strings.Repeat("n = n*3 + 1; ", 100)+`
		_, err := client.Post(url+"/v1/orders/#", "", nil) // want "nokey"
		return err
	})
}
`),

	// Nor do the handlers that one function registers, and a duplicate runs only its own.
	"many_handlers": numbered(400, `var seen# = map[string]bool{}
func handle#(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get("Idempotency-Key")
	if seen#[key] { // want "keyrace"
		return
	}
	if _, err := client.Post("https://pay.example.com/v1/charges", "", nil); err == nil {
		seen#[key] = true
	}
}
`) + "func Routes(mux *http.ServeMux) {\n" + numbered(400, `mux.HandleFunc("/#", handle#)`+"\n") + "}\n",

	"any_success": numbered(5, `func Send#(url string) error {
	for range 3 {
		resp, err := client.Post(url, "", nil) // want "nokey" "retry4xx"
		if err == nil {
			resp.Body.Close()
			if resp.StatusCode == []int{200, 201, 202, 204, 206}[#] {
				return nil
			}
		}
		time.Sleep(time.Second) // want "fixeddelay"
	}
	return errGaveUp
}
`),
}

func TestHardProgramsGetTheirFindings(t *testing.T) {
	t.Parallel()
	module := clitest.NewProject(t, "", "-- go.mod --\nmodule hard\n\ngo 1.24\n")
	for name, program := range hardPrograms {
		module.Write(name+"/p.go", preamble+program)
	}
	result := ruletest.Lint(t, module.Dir, settings.Settings{}, analyzers.All(), "./...")
	assert.Len(t, result.Packages, len(hardPrograms))
	assert.Empty(t, result.Skips)
	for file, source := range result.Sources {
		said := map[int][]string{}
		for _, f := range result.Findings {
			if f.Place.File == file {
				said[f.Place.Line] = append(said[f.Place.Line], f.Rule)
			}
		}
		ruletest.Check(t, filepath.Base(filepath.Dir(file)), source, said)
	}
}
