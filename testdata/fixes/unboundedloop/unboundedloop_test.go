package unboundedloop

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

var retries = map[string]func(string) error{
	"Bare": Bare, "Doubling": Doubling, "ScopedError": ScopedError, "InHeader": InHeader, "FirstAbove": FirstAbove,
	"EndedByHeader": EndedByHeader, "Goto": Goto, "Recursion": Recursion, "SkipsTheCount": SkipsTheCount, "Callback": Callback,
	"WithinSelect": WithinSelect, "OwnCounter": OwnCounter, "NoWait": NoWait, "Iterator": Iterator, "Closure": Closure,
	"Results": func(url string) error { _, _, _, err := Results[string](url); return err },
}

func TestAnOutageEndsLateAndWithItsError(t *testing.T) {
	for name, call := range retries {
		against(t, name, statuses(500), func(t *testing.T, server *retrytest.Server) {
			start := time.Now()
			err := call(server.URL)
			if took := time.Since(start); err == nil || took < 5*time.Minute || took > 2*time.Hour {
				t.Fatalf("error %v after %v", err, took)
			}
			if !strings.Contains(err.Error(), "500") {
				t.Errorf("the last failure is not in %q", err)
			}
		})
	}
}

func TestABlipIsSurvived(t *testing.T) {
	for name, call := range retries {
		against(t, name, statuses(500, 500, 500, 200), func(t *testing.T, server *retrytest.Server) {
			if err := call(server.URL); err != nil || len(server.Attempts()) != 4 {
				t.Errorf("error %v after %d attempts", err, len(server.Attempts()))
			}
		})
	}
}

func TestProgressResetsTheCount(t *testing.T) {
	const pages = 400
	script := slices.Repeat([]retrytest.Step{retrytest.Drop(), retrytest.Drop(), retrytest.Status(200)}, pages)
	for name, read := range map[string]func(string, int) error{"Pages": Pages, "PagesByGoto": PagesByGoto} {
		against(t, name, script, func(t *testing.T, server *retrytest.Server) {
			if err := read(server.URL, pages); err != nil || server.Work() != pages {
				t.Errorf("error %v after %d pages", err, server.Work())
			}
		})
	}
}
