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
type env struct {
	GOARCH, GOOS, GOVERSION, GOFLAGS  string
	GOROOT, GOMODCACHE, GOMOD, GOWORK string

	CC       string
	CFlags   string `json:"CGO_CFLAGS"`
	CPPFlags string `json:"CGO_CPPFLAGS"`
}

// readEnv sets cfg.env, unless that is done.
func (cfg *Config) readEnv() error {
	if cfg.env != nil {
		return nil
	}
	var stderr bytes.Buffer
	cmd := exec.Command("go", "env", "-json", "GOARCH", "GOOS", "GOVERSION", "GOFLAGS", "GOROOT", "GOMODCACHE", "GOMOD", "GOWORK",
		"CC", "CGO_CFLAGS", "CGO_CPPFLAGS")
	cmd.Dir, cmd.Stderr = cfg.Dir, &stderr
	cmd.Env = cfg.environ()
	out, err := cmd.Output()
	switch {
	case err != nil && stderr.Len() > 0:
		return errors.New(strings.TrimSpace(stderr.String()))
	case err != nil:
		return fmt.Errorf("cannot run the go command: %w", err)
	}
	return json.Unmarshal(out, &cfg.env)
}

// environ returns the environment of the go command. PWD makes it spell the directory as cfg does, links and all.
func (cfg Config) environ() []string {
	// Nearly all that go list allocates stays alive, so collecting less often saves it a quarter of its time. The user's own GOGC wins.
	environ := append([]string{"GOGC=400"}, (&exec.Cmd{Dir: cfg.Dir}).Environ()...)
	if cfg.apart {
		environ = append(environ, "GOWORK=off")
	}
	return environ
}

func (e *env) inModule() bool { return e.GOMOD != "" && e.GOMOD != os.DevNull }

func (e *env) inWorkspace() bool { return e.GOWORK != "" && e.GOWORK != "off" }

func (e *env) isStd(pkg *packages.Package) bool {
	return pkg.Module == nil && within(filepath.Join(e.GOROOT, "src"), pkg.Dir)
}

// within reports whether a path is dir, or below it.
func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func errNoModule(dir string) error {
	return errors.New("no go.mod in " + dir + " or any directory above it; run retrylint inside a Go module, or with -modules above some")
}

// ModuleRoot returns the directory of the module that holds dir.
func ModuleRoot(dir string) (string, error) {
	cfg := Config{Dir: dir}
	if err := cfg.readEnv(); err != nil {
		return "", err
	}
	if !cfg.env.inModule() {
		return "", errNoModule(dir)
	}
	return filepath.Dir(cfg.env.GOMOD), nil
}
