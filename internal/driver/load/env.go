package load

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

// env is the part of the go command's environment that loading depends on.
type env struct{ GOARCH, GOROOT, GOMOD, GOWORK string }

func readEnv(dir string) (e env, err error) {
	out, err := goCommand(dir, "env", "-json", "GOARCH", "GOROOT", "GOMOD", "GOWORK")
	if err == nil {
		err = json.Unmarshal(out, &e)
	}
	return e, err
}

func goCommand(dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	switch {
	case err != nil && stderr.Len() > 0:
		return nil, errors.New(strings.TrimSpace(stderr.String()))
	case err != nil:
		return nil, fmt.Errorf("cannot run the go command: %w", err)
	}
	return out, nil
}

func (e env) inModule() bool { return e.GOMOD != "" && e.GOMOD != os.DevNull }

func (e env) inWorkspace() bool { return e.GOWORK != "" && e.GOWORK != "off" }

func (e env) isStd(pkg *packages.Package) bool {
	return pkg.Module == nil && strings.HasPrefix(pkg.Dir, filepath.Join(e.GOROOT, "src")+string(filepath.Separator))
}

func errNoModule(dir string) error {
	return errors.New("no go.mod in " + dir + " or any directory above it; run retrylint inside a Go module")
}

// ModuleRoot returns the directory of the module that holds dir.
func ModuleRoot(dir string) (string, error) {
	e, err := readEnv(dir)
	if err != nil {
		return "", err
	}
	if !e.inModule() {
		return "", errNoModule(dir)
	}
	return filepath.Dir(e.GOMOD), nil
}
