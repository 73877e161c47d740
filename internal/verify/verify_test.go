package verify_test

import (
	"go/token"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/tools/go/analysis"

	_ "github.com/retrylint/retrylint/analyzers" // registers the rules
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
	"github.com/retrylint/retrylint/internal/verify"
)

// program has several faults. Each comment marks a point at which a draft may insert code.
const program = `package p

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"
)

var (
	client  = &http.Client{Timeout: time.Second}
	ErrBusy = errors.New("busy")
	dropped int
	mu      sync.Mutex
)

func Hidden(func() time.Duration) time.Duration

func Ship(ctx context.Context, url string) error {
	for range 3 {
		resp, err := client.Get(url)
		if err == nil {
			resp.Body.Close()
			/*replied*/
			if resp.StatusCode == 200 {
				return nil
			}
		}
		/*failed*/
		time.Sleep(time.Second /*length*/)
		/*waited*/
	}
	dropped++
	return ErrBusy
}

func Insist(url string) error {
	mu.Lock()
	for n, done := 0, false; !done; n++ {
		resp, err := client.Head(url)
		if done = err == nil; done {
			resp.Body.Close()
		}
		/*turned*/
	}
	mu.Unlock()
	return nil
}
`

const hopeless = "resp != nil && (resp.StatusCode >= 400 && resp.StatusCode < 408 || resp.StatusCode == 410 || resp.StatusCode == 422)"

var drafts = []struct {
	name, rule string
	change     verify.Change
	at, code   string
	reason     string // "" if the draft passes
}{
	{"own way out", "retry4xx", verify.EarlyStop, "failed", "if " + hopeless + " { break }", ""},
	{"counter skipped", "retry4xx", verify.EarlyStop, "failed", "if " + hopeless + " { return ErrBusy }", "on 400 it would give up and skip the statement at line 34"},
	{"error changed", "retry4xx", verify.EarlyStop, "failed", "if " + hopeless + ` { dropped++; return errors.New("no") }`, "give up and skip"},
	{"wait first", "retry4xx", verify.EarlyStop, "waited", "if " + hopeless + " { break }", "on 400 it would wait before it gives up"},
	{"too much stopped", "retry4xx", verify.EarlyStop, "failed", "if resp != nil && resp.StatusCode >= 400 { break }", "it would give up sooner"},
	{"too little stopped", "retry4xx", verify.EarlyStop, "failed", "if resp != nil && resp.StatusCode == 400 { break }", "on 401 it would still try again"},
	{"success changed", "retry4xx", verify.EarlyStop, "replied", "if resp.StatusCode < 500 { break }", "on success"},
	{"no build", "retry4xx", verify.EarlyStop, "failed", "unused := 1", "it would not compile: declared and not used"},
	{"fault hidden", "fixeddelay", verify.Waits, "length", "+ Hidden(nil)", "the fault would only be hidden"},
	{"cap", "unboundedloop", verify.Cap, "turned", "if n > 9 && !done { mu.Unlock(); return err }", ""},
	{"lock kept", "unboundedloop", verify.Cap, "turned", "if n > 9 && !done { return err }", "skip mu.Unlock"},
	{"failure lost", "unboundedloop", verify.Cap, "turned", "if n > 9 && !done { break }", "it would give up and"},
	{"late success refused", "unboundedloop", verify.Cap, "turned", "if n > 9 { mu.Unlock(); return ErrBusy }", "on a success after"},
}

func TestADraftPassesOnlyIfNothingElseChanges(t *testing.T) {
	module := clitest.NewProject(t, "", "-- go.mod --\nmodule p\n\ngo 1.25\n")
	module.Write("p.go", program)
	var once sync.Once
	checks := func(pass *analysis.Pass) (any, error) {
		if path.Base(pass.Pkg.Path()) == "p" {
			once.Do(func() { checkDrafts(t, pass) })
		}
		return nil, nil
	}
	analyzer := &analysis.Analyzer{Name: "drafts", Doc: "check drafts", Requires: []*analysis.Analyzer{finding.Analyzer}, Run: checks}
	result := ruletest.Lint(t, module.Dir, settings.Settings{}, []*analysis.Analyzer{analyzer}, "./...")
	assert.Empty(t, result.Skips)
	once.Do(func() { t.Error("the drafts were not checked") })
}

func checkDrafts(t *testing.T, pass *analysis.Pass) {
	faults, detectors := pass.ResultOf[finding.Analyzer].(*finding.Result).Faults, finding.Detectors()
	for _, d := range drafts {
		pos := pass.Files[0].FileStart + token.Pos(strings.Index(program, "/*"+d.at+"*/"))
		fault := faults[slices.IndexFunc(faults, func(f *finding.Fault) bool {
			return f.Rule == d.rule && (f.Use.Entry.Name == "p.Insist") == (d.at == "turned")
		})]
		detector := detectors[slices.IndexFunc(detectors, func(x *finding.Detector) bool { return x.Name == d.rule })]
		edits := []analysis.TextEdit{{Pos: pos, End: pos, NewText: []byte(d.code)}}

		err := verify.New(pass, detector, d.change).Check(edit.Draft{Fault: fault, Edits: edits})
		if d.reason == "" {
			assert.NoError(t, err, d.name)
		} else {
			assert.ErrorContains(t, err, d.reason, d.name)
		}
	}
}
