package load

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const metadata = packages.NeedName | packages.NeedFiles | packages.NeedCompiledGoFiles |
	packages.NeedImports | packages.NeedDeps | packages.NeedModule | packages.NeedForTest

// goListWrapping is what go/packages puts before the go command's own words.
var goListWrapping = regexp.MustCompile(`^err: exit status \d+: stderr: `)

// list returns the metadata of the named packages, and a problem for each pattern that names none.
func list(cfg Config, env env) (named []*packages.Package, unmatched []Problem, err error) {
	if env.inWorkspace() && !env.inModule() {
		if cfg.Patterns, err = spanModules(cfg.Dir, cfg.Patterns); err != nil {
			return nil, nil, err
		}
	}
	query := packages.Config{Mode: metadata, Dir: cfg.Dir, Tests: cfg.Tests, Overlay: cfg.Overlay}
	if cfg.Tags != "" {
		query.BuildFlags = []string{"-tags=" + cfg.Tags}
	}
	named, err = packages.Load(&query, cfg.Patterns...)
	hasFiles := func(pkg *packages.Package) bool { return len(pkg.GoFiles) > 0 }
	switch {
	case !env.inModule() && !env.inWorkspace() && !slices.ContainsFunc(named, hasFiles):
		return nil, nil, errNoModule(cfg.Dir)
	case err != nil:
		return nil, nil, errors.New(strings.TrimSpace(goListWrapping.ReplaceAllString(err.Error(), "")))
	case len(named) == 0:
		return nil, nil, fmt.Errorf("no packages match %s", strings.Join(cfg.Patterns, " "))
	case len(cfg.Patterns) == 1:
		return named, nil, nil
	}

	// The go command only warns of a wildcard that matches nothing, and go/packages drops the warning.
	query.Mode, query.Tests = packages.NeedName, false
	for _, pattern := range cfg.Patterns {
		if !strings.Contains(pattern, "...") {
			continue
		}
		if matches, err := packages.Load(&query, pattern); err == nil && len(matches) == 0 {
			unmatched = append(unmatched, Problem{pattern, []packages.Error{{Msg: "no packages match this pattern"}}})
		}
	}
	return named, unmatched, nil
}

// spanModules makes ./... mean the workspace's modules below dir. The go command refuses it outside a module.
func spanModules(dir string, patterns []string) ([]string, error) {
	i := slices.Index(patterns, "./...")
	if i < 0 {
		return patterns, nil
	}
	modules, err := goCommand(dir, "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return nil, err
	}
	var below []string
	for module := range strings.Lines(string(modules)) {
		if rel, err := filepath.Rel(dir, strings.TrimSpace(module)); err == nil && filepath.IsLocal(rel) {
			below = append(below, "./"+filepath.ToSlash(rel)+"/...")
		}
	}
	if len(below) == 0 {
		return patterns, nil
	}
	return slices.Concat(patterns[:i], below, patterns[i+1:]), nil
}
