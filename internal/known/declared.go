package known

import (
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

// Declares reports whether an entry of the settings names an operation: by the end
// of its URL's path, by the function that its site calls, or by a function on the way to that.
func Declares(entry, url string, site *engine.Site) bool {
	if strings.HasPrefix(entry, "/") {
		return words.MatchesPath(entry, url)
	}
	if site.Instr != nil && site.Instr.IsCall() && ir.Goes(site.Instr.Callee(), entry) {
		return true
	}
	return site.Innermost(func(s *engine.Site) bool { return ir.Goes(s.Func.Name, entry) }) != nil
}
