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

func readEnv(dir string) (env, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", "env", "-json", "GOARCH", "GOROOT", "GOMOD", "GOWORK")
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return env{}, fmt.Errorf("cannot run the go command: %s", bytes.TrimSpace(fmt.Appendf(nil, "%v\n%s", err, &stderr)))
	}
	var e env
	return e, json.Unmarshal(out, &e)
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
