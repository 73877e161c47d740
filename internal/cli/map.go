package cli

import (
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/retrylint/retrylint/internal/retrymap"
	"github.com/retrylint/retrylint/internal/settings"
)

var mapFormats = map[string]func(*retrymap.Map, io.Writer) error{
	"table":   (*retrymap.Map).WriteTable,
	"json":    (*retrymap.Map).WriteJSON,
	"mermaid": (*retrymap.Map).WriteMermaid,
}

// drawMap lists the retries of the packages that args name.
func (a *app) drawMap(args []string) error {
	var t target
	flags := flag.NewFlagSet("retrylint map", flag.ContinueOnError)
	t.register(flags)
	format := flags.String("format", "", "")
	asJSON := flags.Bool("json", false, "")
	if err := t.parse(flags, args); err != nil {
		return err
	}
	switch {
	case *asJSON && *format != "" && *format != "json":
		return fmt.Errorf("-json contradicts -format %s", *format)
	case *asJSON:
		*format = "json"
	case *format == "":
		*format = "table"
	}
	write := mapFormats[*format]
	if write == nil {
		return fmt.Errorf("unknown format %q; the formats of the map are table, json, mermaid", *format)
	}

	settings.Current.Map = true
	result, err := a.analyse(t, nil, nil)
	if err != nil {
		return err
	}
	if err := write(retrymap.New(result, a.dir), os.Stdout); err != nil {
		return err
	}
	return a.noteGaps(t, result)
}
