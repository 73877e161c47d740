package cli

import (
	"os"

	"golang.org/x/term"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// terminalWidth returns the number of columns, or 0 if f is no terminal.
func terminalWidth(f *os.File) int {
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil {
		return 0
	}
	return width
}

func isDumb() bool { return os.Getenv("TERM") == "dumb" }

func wantsColour() bool { return os.Getenv("NO_COLOR") == "" && !isDumb() }
