package cli

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/report/retrymap"
)

// drawMap lists the retries of the packages that args name.
func (a *app) drawMap(args []string) error {
	var t target
	var f formatFlags
	flags := flag.NewFlagSet("retrylint map", flag.ContinueOnError)
	t.register(flags)
	f.register(flags, "table", "json", "mermaid")
	given := values{}
	flags.Var(given, "value", "")
	if err := t.parse(flags, args); err != nil {
		return err
	}
	if err := f.settle(); err != nil {
		return err
	}

	result, err := a.do(t, nil, func(job *lint.Job) { job.Live, job.Analyzers = true, nil })
	if err != nil {
		return err
	}
	drawn := retrymap.New(result, a.dir, given)
	result.Skips = append(result.Skips, drawn.Skips...)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !drawn.Uses(name) {
			return fmt.Errorf("-value: no retry reads a setting named %q; without -value, the map shows the names", name)
		}
	}
	switch f.format {
	case "json":
		err = drawn.WriteJSON(os.Stdout)
	case "mermaid":
		err = drawn.WriteMermaid(os.Stdout)
	default:
		err = drawn.WriteTable(os.Stdout, terminalWidth(os.Stdout))
	}
	if err != nil {
		return err
	}
	return a.noteGaps(t, result)
}

// values are what production gives some settings, by name. A duration is in nanoseconds.
type values map[string]float64

func (v values) String() string { return fmt.Sprint(map[string]float64(v)) }

// Set reads NAME=VALUE, or several with commas between them.
func (v values) Set(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		name, text, _ := strings.Cut(item, "=")
		n, err := strconv.ParseFloat(text, 64)
		if d, durationErr := time.ParseDuration(text); durationErr == nil {
			n, err = float64(d), nil
		}
		if name == "" || err != nil || math.IsInf(n, 0) || math.IsNaN(n) {
			return errors.New("it needs a name and a number or a duration, as in MaxRetries=2 or Timeout=5s")
		}
		v[name] = n
	}
	return nil
}
