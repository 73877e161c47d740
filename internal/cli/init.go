package cli

import (
	"path/filepath"

	"github.com/retrylint/retrylint/internal/driver/kitcopy"
	"github.com/retrylint/retrylint/internal/driver/load"
)

// initKit writes or updates the copy of retrykit in the module that holds the working directory.
func (a *app) initKit(args []string) error {
	if err := noArguments("init", args); err != nil {
		return err
	}
	root, err := load.ModuleRoot(a.dir)
	if err != nil {
		return err
	}
	written, err := kitcopy.Write(root)
	if err != nil {
		return err
	}
	dir := a.relative(filepath.Join(root, kitcopy.Dir))
	if len(written) == 0 {
		return show(dir + " is up to date\n")
	}
	return show("wrote " + dir + "\n")
}
