package cli

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/editor/analyst"
	"github.com/retrylint/retrylint/internal/editor/proxy"
)

const (
	// goplsLink is a name under which the program acts as retrylint gopls, for editors whose setting takes no arguments.
	goplsLink = "retrylint-gopls"
	// analystArg is the argument with which retrylint gopls starts the process that does its analysis.
	analystArg = "-retrylint.analyst"
)

var errNoGopls = errors.New("gopls is not on PATH, nor where go install puts it; install it with: go install golang.org/x/tools/gopls@latest")

func calledAsGopls() bool { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == goplsLink }

// gopls runs the user's gopls. If that is to serve an editor, retrylint stands between the two.
func (a *app) gopls(args []string) error {
	if slices.Equal(args, []string{analystArg}) {
		return serveAnalysis(a.analyzers)
	}
	editor := proxy.Peer{Reader: os.Stdin, WriteCloser: os.Stdout}
	path, err := findGopls()
	if err != nil {
		notef("%v", err)
		if servesEditor(args) && !isTerminal(os.Stdin) {
			proxy.Refuse(editor, err)
		}
		return errIncomplete
	}
	cmd := exec.Command(path, args...)
	cmd.Stderr = os.Stderr
	if !servesEditor(args) {
		cmd.Stdin, cmd.Stdout = os.Stdin, os.Stdout
		return supervise(cmd, func() error { return nil })
	}

	self, selfErr := os.Executable()
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(selfErr, inErr, outErr); err != nil {
		return err
	}
	process := &analyst.Process{Command: []string{self, "gopls", analystArg}}
	return supervise(cmd, func() error {
		return proxy.Run(editor, proxy.Peer{Reader: out, WriteCloser: in}, process.Analyse)
	})
}

// A goplsStatus is an exit status of gopls other than 0, which becomes retrylint's own.
type goplsStatus struct{ *exec.ExitError }

// supervise starts gopls, passes on the signals that would end it, calls relay, and waits for it.
func supervise(cmd *exec.Cmd, relay func() error) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		for s := range signals {
			_ = cmd.Process.Signal(s) // it may have ended already
		}
	}()
	relayErr := relay()
	if relayErr != nil {
		_ = cmd.Process.Kill() // nobody reads its output any more
	}
	err := cmd.Wait()
	if exit := new(exec.ExitError); errors.As(err, &exit) && exit.Exited() {
		return goplsStatus{exit}
	}
	return cmp.Or(relayErr, err)
}

// serveAnalysis is the process that does the analysis.
func serveAnalysis(analyzers []*analysis.Analyzer) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300) // an edit allocates about as much as stays loaded
	}
	stored := cache.Open()
	stored.Trim()
	return analyst.New(analyzers, stored).Serve(os.Stdin, os.Stdout)
}

// findGopls looks on PATH, and then where go install puts it, as editors do that install gopls themselves.
func findGopls() (string, error) {
	if path, err := exec.LookPath("gopls"); err == nil {
		return path, nil
	}
	out, _ := exec.Command("go", "env", "GOBIN", "GOPATH").Output() // without the go command there is no such place
	gobin, gopath, _ := strings.Cut(string(out), "\n")
	dirs := filepath.SplitList(gobin)
	for _, dir := range filepath.SplitList(strings.TrimSpace(gopath)) {
		dirs = append(dirs, filepath.Join(dir, "bin"))
	}
	for _, dir := range dirs {
		if path, err := exec.LookPath(filepath.Join(dir, "gopls")); err == nil {
			return path, nil
		}
	}
	return "", errNoGopls
}

// servesEditor reports whether gopls, given some arguments, speaks LSP on its standard input and output.
// It does so with the subcommand serve, and with none, unless a flag has it listen elsewhere or print its help.
func servesEditor(args []string) bool {
	for i := 0; i < len(args); i++ {
		name, _, joined := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		switch {
		case args[i] == "serve":
		case !strings.HasPrefix(args[i], "-"), slices.Contains([]string{"listen", "port", "h", "help"}, name):
			return false
		case !joined && !slices.Contains([]string{"v", "verbose", "vv", "veryverbose", "rpc.trace"}, name):
			i++ // the flag's value
		}
	}
	return true
}
