package cli

import (
	"flag"
	"os"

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
	switch drawn := retrymap.New(result, a.dir); f.format {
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
