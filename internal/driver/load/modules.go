package load

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/retrylint/retrylint/internal/settings"
)

// Split returns a config for each call of the go command that the patterns need, and the directories of
// the modules that they leave out. To the go command, a wildcard such as ./... ends at a nested module.
// Here it covers those of the workspace, and if all is set the others too. A module of the workspace
// is listed with the rest of that, unless single says that it needs a part of its own.
func Split(cfg Config, all bool, single func(moduleDir string) bool) (parts []Config, leftOut []string, err error) {
	if err := cfg.readEnv(); err != nil {
		return nil, nil, err
	}
	s := &splitter{main: cfg, all: all, single: single, workspace: cfg.workspace()}
	s.main.Patterns = nil
	for _, pattern := range cfg.Patterns {
		s.add(pattern)
	}
	if len(s.main.Patterns)+len(s.main.spans) > 0 {
		parts = append(parts, s.main)
	}
	for _, part := range s.others {
		if err := part.findWorkspace(); err != nil {
			return nil, nil, err
		}
		parts = append(parts, part)
	}
	slices.Sort(s.leftOut)
	return parts, slices.Compact(s.leftOut), nil
}

// A splitter deals out patterns to the parts of a run.
type splitter struct {
	all       bool
	single    func(moduleDir string) bool
	workspace []string // the directories of its modules

	main    Config // the part in the working directory
	others  []Config
	leftOut []string
}

func (s *splitter) add(pattern string) {
	dir, wild := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
	if !build.IsLocalImport(dir) && !filepath.IsAbs(dir) || strings.Contains(dir, "...") {
		s.main.Patterns = append(s.main.Patterns, pattern)
		return
	}
	if dir = filepath.FromSlash(dir); !filepath.IsAbs(dir) {
		dir = filepath.Join(s.main.Dir, dir)
	}
	spanned := false
	if wild {
		for _, module := range s.modulesBelow(dir) {
			if part := s.partOf(module); part != nil {
				part.spans, spanned = append(part.spans, filepath.Join(module, "...")), true
			} else {
				s.leftOut = append(s.leftOut, module)
			}
		}
	}
	part := s.partOf(settings.Above(dir, "go.mod"))
	if part != nil && part != &s.main {
		if pattern = dir; wild {
			pattern = filepath.Join(dir, "...")
		}
	}
	switch {
	case part != nil && spanned:
		part.spans = append(part.spans, pattern)
	case part != nil:
		part.Patterns = append(part.Patterns, pattern)
	case !spanned:
		s.main.Patterns = append(s.main.Patterns, pattern) // the go command says what is wrong with it
	}
}

// partOf returns the part that lists the module in a directory, or nil if none is to.
func (s *splitter) partOf(module string) *Config {
	switch member := slices.Contains(s.workspace, module); {
	case module == "":
		return nil
	case member && !s.single(module), !s.main.env.inWorkspace() && module == filepath.Dir(s.main.env.GOMOD):
		return &s.main
	case !member && !s.all:
		return nil
	}
	i := slices.IndexFunc(s.others, func(part Config) bool { return part.Dir == module })
	if i < 0 {
		part := s.main
		part.Dir, part.Patterns, part.spans, part.env = module, nil, nil, nil
		i, s.others = len(s.others), append(s.others, part)
	}
	return &s.others[i]
}

// modulesBelow returns the modules in the directories below dir that a wildcard enters, but for excluded ones.
func (s *splitter) modulesBelow(dir string) (modules []string) {
	// What cannot be read holds no module that the go command could load.
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return nil
		}
		name, file := entry.Name(), filepath.Join(dir, path)
		switch {
		case entry.IsDir() && (name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor" || name == "node_modules"):
			return fs.SkipDir
		case name == "go.mod" && path != name && (s.main.Excludes == nil || !s.main.Excludes(file)):
			modules = append(modules, filepath.Dir(file))
		}
		return nil
	})
	return modules
}

// findWorkspace reads the environment of a module's part. The go command would refuse a module that its go.work omits.
func (cfg *Config) findWorkspace() error {
	if err := cfg.readEnv(); err != nil {
		return err
	}
	if cfg.env.inWorkspace() && !slices.Contains(cfg.workspace(), cfg.Dir) {
		cfg.apart, cfg.env.GOWORK = true, "off"
	}
	return nil
}

// workspace returns the directories of the modules in go.work. The go command reports one that is damaged.
func (cfg Config) workspace() (dirs []string) {
	if !cfg.env.inWorkspace() {
		return nil
	}
	data, err := cfg.readFile(cfg.env.GOWORK)
	if err != nil {
		return nil
	}
	work, err := modfile.ParseWork(cfg.env.GOWORK, data, nil)
	if err != nil {
		return nil
	}
	for _, use := range work.Use {
		dir := filepath.Clean(filepath.FromSlash(use.Path))
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(filepath.Dir(cfg.env.GOWORK), dir)
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

// Workspace returns the directories of the modules in the workspace that holds dir, if one does.
func Workspace(dir string) ([]string, error) {
	cfg := Config{Dir: dir}
	if err := cfg.readEnv(); err != nil {
		return nil, err
	}
	return cfg.workspace(), nil
}
