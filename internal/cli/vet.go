package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/outside"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings"
)

// calledByVet reports whether the arguments are those that go vet and go fix give a tool.
func calledByVet(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	if filepath.Base(last) == "vet.cfg" {
		info, err := os.Stat(last)
		return err == nil && !info.IsDir()
	}
	return len(args) == 1 && (last == "-flags" || last == "-V=full")
}

// vet serves the go command. Once it has come to analysing, it exits.
func vet(args []string, analyzers []*analysis.Analyzer) error {
	last := args[len(args)-1]
	if last == "-V=full" {
		return identify(analyzers)
	}
	file := ""
	var stored vetCache
	if last != "-flags" {
		unit, err := readUnit(last)
		if err != nil {
			return err
		}
		if stored, err = redirectFacts(unit, last); err != nil {
			return err
		}
		if isForeign(unit) {
			return writeForeignFacts(unit)
		}
		if file, err = vetSettings(unit, analyzers); err != nil {
			return err
		}
	}
	new(settings.Settings).Register(flag.CommandLine)
	var fail level.Level
	flag.Var(&fail, "fail", failUsage)
	choice := sync.OnceValue(func() settings.Choice { // by then unitchecker has parsed the flags
		switches := settings.Switches{}
		flag.Visit(func(f *flag.Flag) { switches[f.Name] = f.Value.String() == "true" })
		choice, _ := settings.Read(file, analyzers, switches) // vetSettings has checked it
		choice.Override(flag.CommandLine)
		choice.Least = cmp.Or(fail, choice.Fail) // go vet fails on any finding
		return choice
	})
	rules := settings.BindEach(analyzers, func(*analysis.Pass) settings.Choice { return choice() })
	for _, a := range rules {
		labelFindings(a)
		stored.watch(a)
	}
	unitchecker.Main(rules...)
	return nil
}

// labelFindings puts the level and the rule into an analyzer's messages, since go vet prints nothing else of a diagnostic.
func labelFindings(a *analysis.Analyzer) {
	run := a.Run
	a.Run = func(pass *analysis.Pass) (any, error) {
		labelled := *pass
		labelled.Report = func(d analysis.Diagnostic) {
			d.Message = fmt.Sprintf("%s: %s (%s)", rule.LevelOf(d), d.Message, a.Name)
			pass.Report(d)
		}
		return run(&labelled)
	}
}

// identify prints what the go command keys its cache by. That covers the
// settings files of the module or workspace, which it would not know to watch.
func identify(analyzers []*analysis.Analyzer) error {
	id, err := cache.Program()
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	modules, err := load.Workspace(dir)
	if err != nil {
		return err
	}
	for _, module := range append(modules, dir) {
		if err := checkSettings(settings.Find(module), analyzers); err != nil {
			return err
		}
		id = id.With(outside.Inputs(module)...)
	}
	return show(fmt.Sprintf("retrylint version devel buildID=%x\n", id))
}

// readUnit reads a vet.cfg, which describes one package.
func readUnit(name string) (*unitchecker.Config, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	unit := new(unitchecker.Config)
	if err := json.Unmarshal(data, unit); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return unit, load.CheckGo("the code needs", unit.GoVersion)
}

// vetSettings returns the settings file for a package, or "" if it has none.
func vetSettings(unit *unitchecker.Config, analyzers []*analysis.Analyzer) (string, error) {
	if module := moduleOf(unit); module.Path == "" || module.Version != "" {
		return "", nil // a dependency's settings are not the user's
	}
	file := settings.Find(unit.Dir)
	return file, checkSettings(file, analyzers)
}

func checkSettings(file string, analyzers []*analysis.Analyzer) error {
	if _, err := settings.Read(file, analyzers, nil); !errors.Is(err, settings.ErrNoRules) { // a flag may yet turn one on
		return err
	}
	return nil
}
