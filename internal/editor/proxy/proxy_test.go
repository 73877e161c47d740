package proxy_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/editor/analyst"
	"github.com/retrylint/retrylint/internal/editor/lsp"
	"github.com/retrylint/retrylint/internal/editor/proxy"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
	"github.com/retrylint/retrylint/internal/testkit/lsptest"
)

// start returns an editor whose server is the proxy, in front of a stand-in for gopls.
func start(t *testing.T, dir string, analyse proxy.Analyse) *lsptest.Editor {
	editor, front := pipes(t)
	back, server := pipes(t)
	go playGopls(server)
	ended := make(chan error)
	go func() { ended <- proxy.Run(front, back, analyse) }()
	t.Cleanup(func() {
		require.NoError(t, editor.Close())
		go func() { _, _ = io.Copy(io.Discard, editor) }()
		require.NoError(t, errors.Join(<-ended, front.Close()))
	})
	e := lsptest.New(t, dir, lsptest.Stream(editor, editor))
	e.Initialize()
	return e
}

// pipes returns the two ends of a connection.
func pipes(t *testing.T) (a, b proxy.Peer) {
	var errA, errB error
	a.Reader, b.WriteCloser, errA = os.Pipe()
	b.Reader, a.WriteCloser, errB = os.Pipe()
	require.NoError(t, errors.Join(errA, errB))
	return a, b
}

// playGopls answers test/echo with its parameters and any other request with null, and sends what test/send tells it to.
func playGopls(peer proxy.Peer) {
	stream := lsptest.Stream(peer, peer)
	defer func() { _ = stream.Close() }()
	for {
		var m lsptest.Message
		if stream.ReadObject(&m) != nil {
			return
		}
		switch {
		case m.Method == "test/send":
			_ = stream.WriteObject(m.Params)
		case m.Method == "test/echo":
			_ = stream.WriteObject(lsptest.Message{ID: m.ID, Result: m.Params})
		case m.Method != "" && m.ID != nil:
			_ = stream.WriteObject(lsptest.Message{ID: m.ID, Result: lsptest.Null})
		}
	}
}

// goplsSends returns once the editor has got a message from gopls.
func goplsSends(e *lsptest.Editor, format string, args ...any) {
	e.Notify("test/send", fmt.Appendf(nil, format, args...))
	e.Call("test/echo", lsptest.Null)
}

func goplsPublishes(e *lsptest.Editor, name, diagnostics string) {
	goplsSends(e, `{"method": "textDocument/publishDiagnostics", "params": {"uri": %q, "diagnostics": [%s]}}`, e.URI(name), diagnostics)
}

func messages(diagnostics []lsp.Diagnostic) (all []string) {
	for _, d := range diagnostics {
		all = append(all, d.Message)
	}
	return all
}

// quoting reports each open file as one finding, whose message is its text.
func quoting(_ context.Context, req analyst.Request, deliver func(analyst.Report)) {
	rep := analyst.Report{Findings: map[string][]analyst.Finding{}}
	for file, text := range req.Overlay {
		rep.Findings[file] = []analyst.Finding{{Diagnostic: lsp.Diagnostic{Source: analyst.Source, Message: strings.TrimSpace(string(text))}}}
	}
	deliver(rep)
}

func oneFile(t *testing.T) string { return clitest.NewProject(t, "", "-- a.go --\nfirst").Dir }

func TestUnknownMessagesPassUnchanged(t *testing.T) {
	const params = `{"big":12345678901234567890123,"new":[null,1.50,"é"]}`
	assert.Equal(t, params, string(start(t, t.TempDir(), quoting).Call("test/echo", json.RawMessage(params))))
}

func TestEachListHasTheDiagnosticsOfBoth(t *testing.T) {
	e := start(t, oneFile(t), quoting)
	goplsPublishes(e, "a.go", `{"message": "theirs"}`)
	e.Open("a.go")
	e.Finish(lsptest.UpToDate)
	assert.Equal(t, []string{"theirs", "first"}, messages(e.Shown("a.go")))

	goplsPublishes(e, "a.go", `{"message": "other"}`)
	assert.Equal(t, []string{"other", "first"}, messages(e.Shown("a.go")))

	e.Close("a.go")
	e.Finish(lsptest.UpToDate)
	assert.Equal(t, []string{"other"}, messages(e.Shown("a.go")))
}

func TestAnEditOvertakesTheAnalysis(t *testing.T) {
	started := make(chan struct{})
	e := start(t, oneFile(t), func(ctx context.Context, req analyst.Request, deliver func(analyst.Report)) {
		for _, text := range req.Overlay {
			if string(text) == "first\n" {
				close(started)
				<-ctx.Done()
				quoting(ctx, req, deliver) // too late
			}
		}
	})
	e.Open("a.go")
	<-started
	assert.Empty(t, e.Hover("a.go", "first"), "gopls's replies do not wait")
	assert.Empty(t, e.QuickFixes("a.go", lsp.Diagnostic{}))

	e.Replace("a.go", "first", "second")
	e.Finish(lsptest.UpToDate)
	assert.Empty(t, e.Shown("a.go"))
}

func TestACrashIsToldOnce(t *testing.T) {
	crashing := &analyst.Process{Command: []string{os.Args[0], "-test.list=^$"}} // it ends without a reply
	e := start(t, oneFile(t), crashing.Analyse)
	e.Open("a.go")
	e.Finish(lsptest.UpToDate)
	e.Replace("a.go", "first", "second")
	e.Finish(lsptest.UpToDate)
	require.Len(t, e.Alerts, 1)
	assert.Contains(t, e.Alerts[0], "the analysis has stopped")

	goplsPublishes(e, "a.go", `{"message": "theirs"}`)
	assert.Equal(t, []string{"theirs"}, messages(e.Shown("a.go")))
}

func TestBuildTagsFollowThoseOfGopls(t *testing.T) {
	for _, settings := range []string{
		`{"buildFlags": ["-race", "-tags=a,b"]}`, `{"build.buildFlags": ["-tags", "a,b"]}`, `{"env": {"GOFLAGS": "-mod=mod -tags=a,b"}}`,
	} {
		e := start(t, oneFile(t), func(_ context.Context, req analyst.Request, deliver func(analyst.Report)) {
			deliver(analyst.Report{Trouble: []string{req.Tags}})
		})
		e.Settings = json.RawMessage(settings)
		goplsSends(e, `{"id": 1, "method": "workspace/configuration"}`)
		e.Open("a.go")
		e.Finish(lsptest.UpToDate)
		assert.Equal(t, []string{"retrylint: a,b"}, e.Alerts, settings)
	}
}
