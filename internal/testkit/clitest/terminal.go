package clitest

import (
	"io"
	"strings"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
)

// OnTerminal returns what the program shows when its standard output is a terminal of 80 columns. It needs Unix.
func (p *Project) OnTerminal(args ...string) string {
	cmd := p.Command(args...)
	cmd.Env, cmd.Stderr = append(cmd.Env, "TERM=xterm"), io.Discard
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	require.NoError(p.t, err)
	shown, _ := io.ReadAll(terminal) // Linux ends the output with an error
	_ = cmd.Wait()                   // the status only repeats what is shown
	require.NoError(p.t, terminal.Close())
	return strings.ReplaceAll(string(shown), "\r\n", "\n")
}
