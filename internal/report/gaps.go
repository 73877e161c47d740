package report

import (
	"fmt"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/report/printable"
)

// Gaps says in one line what a run has passed over, or is empty.
func Gaps(result *lint.Result) string {
	partial := 0
	for _, skip := range result.Skips {
		if skip.Partial {
			partial++
		}
	}
	var gaps []string
	if n := len(result.Unjudged); n > 0 {
		gaps = append(gaps, "could not judge the key or the bound of "+Count(n, "retried write"))
	}
	if skipped := len(result.Skips) - partial; skipped > 0 {
		gaps = append(gaps, "skipped "+Count(skipped, "function"))
	}
	if partial > 0 {
		gaps = append(gaps, "analysed "+Count(partial, "function")+" only in part")
	}
	if n := len(result.LeftOut); n > 0 {
		gaps = append(gaps, "left out "+Count(n, "nested module")+", which -modules would cover")
	}
	if n := len(result.TestHelpers); n > 0 {
		gaps = append(gaps, "left out "+Count(n, "package")+" that only tests import, which -tests would cover")
	}
	return strings.Join(gaps, "; ")
}

// Unjudged says what is not known of a write that is retried.
func Unjudged(w lint.Write) string {
	text := w.Name + " is retried, and was not judged in full"
	for _, d := range w.Doubts {
		text += "; " + d.String()
	}
	return printable.Line(text)
}

// TestHelper names a package whose findings were left out.
func TestHelper(pkg string) string {
	return "left out " + printable.Line(pkg) + ", which only tests import and -tests would cover"
}

// Skip says what became of a function that was not analysed in full.
func Skip(skip lint.Skip) string {
	if skip.Partial {
		return printable.Line(fmt.Sprintf("analysed %s only in part: %s", skip.Func, skip.Reason))
	}
	return printable.Line(fmt.Sprintf("skipped %s: %s", skip.Func, skip.Reason))
}

// LeftOut names a module that was not covered, for someone who works in dir.
func LeftOut(dir, module string) string {
	name, _ := Relative(dir, module)
	return "left out the nested module in " + printable.Line(name) + ", which -modules would cover"
}
