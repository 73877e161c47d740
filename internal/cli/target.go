package cli

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"

	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/settings"
)

// A target is the code to analyse, as every analysing subcommand takes it.
type target struct {
	flags    *flag.FlagSet     // as they were parsed; they win over any settings file
	switches settings.Switches // the rules that a flag turns on or off
	settings settings.Settings
	fail     level.Level // zero unless a flag sets it
	patterns []string
	tags     string
	modules  bool
	verbose  bool
}

func (t *target) register(flags *flag.FlagSet) {
	t.settings.Register(flags)
	flags.StringVar(&t.tags, "tags", "", "build `tags`, separated by commas")
	flags.BoolVar(&t.modules, "modules", false, "cover nested modules too")
	flags.BoolVar(&t.verbose, "v", false, "show notes, and list what was not analysed or judged in full")
}

// parse reads flags and patterns, in any order.
func (t *target) parse(flags *flag.FlagSet, args []string) error {
	t.flags = flags
	flags.SetOutput(io.Discard)
	for {
		if err := flags.Parse(args); err != nil {
			return fmt.Errorf("%w; see retrylint help", err)
		}
		if flags.NArg() == 0 {
			break
		}
		t.patterns, args = append(t.patterns, asPattern(flags.Arg(0))), flags.Args()[1:]
	}
	if len(t.patterns) == 0 {
		t.patterns = []string{"./..."}
	}
	if helper := t.settings.Helper; helper != "" {
		if err := module.CheckImportPath(helper); err != nil {
			return fmt.Errorf("-helper: %w", err)
		}
	}
	return nil
}

// asPattern makes a Go file stand for its package. The go command would make a package
// of that file alone, which is in no module and seldom type-checks.
func asPattern(arg string) string {
	if info, err := os.Stat(arg); err != nil || info.IsDir() || !strings.HasSuffix(arg, ".go") {
		return arg
	}
	dir := filepath.Dir(arg)
	if filepath.IsLocal(dir) {
		return "./" + filepath.ToSlash(dir)
	}
	return dir
}
