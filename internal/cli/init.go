package cli

import (
	"flag"
	"fmt"
	"path/filepath"

	"github.com/retrylint/retrylint/internal/driver/kitcopy"
	"github.com/retrylint/retrylint/internal/driver/load"
)

// initKit writes or updates the copy of retrykit, or that of retrytest, in the module that holds the working directory.
func (a *app) initKit(args []string) error {
	write, dir := kitcopy.Write, kitcopy.Dir
	if len(args) > 0 && args[0] == "retrytest" {
		write, dir, args = kitcopy.WriteRetrytest, kitcopy.TestDir, args[1:]
	}
	if len(args) > 0 && isHelpFlag(args[0]) {
		return flag.ErrHelp
	} else if len(args) > 0 {
		return fmt.Errorf("init takes no argument but retrytest, and got %q", args[0])
	}
	root, err := load.ModuleRoot(a.dir)
	if err != nil {
		return err
	}
	written, err := write(root)
	if err != nil {
		return err
	}
	dir = a.relative(filepath.Join(root, dir))
	if len(written) == 0 {
		return show(dir + " is up to date\n")
	}
	return show("wrote " + dir + "\n")
}
