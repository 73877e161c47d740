package syntax

import (
	"go/ast"
	"regexp"
)

// This file tells what a statement is for, from its words.

var (
	logName     = regexp.MustCompile(`^(F?[pP]rint|Log|Trace|Debug|Info|Notice|Warn|Warning|Error|Msg)(f|ln|w|S|Context|Ctx)?$|^(log|debug|info|warn)f$`)
	releaseName = regexp.MustCompile(`^(R?Unlock|Done|[cC]lose|Release|Rollback|End|Finish|Put|Remove(All)?|[cC]lean[uU]p|[cC]ancel\w*)$`)
	exhaustion  = regexp.MustCompile(`(?i)(%[dv]|\d+|all|several|multiple) (attempt|tries|retr|times)|max\w*\.? ?(number of )?(retr|attempt|tries)|` +
		`exhaust|too many|out of (retr|attempt|tries)|retry limit|after retr|timed? ?out|deadline`)
	announcement = regexp.MustCompile(`(?i)retry(ing| in| after| .*%d/%d)|will retry|try(ing)? again|reconnecting`)
)

// IsLogName reports whether a function of this name writes to a log.
func IsLogName(name string) bool { return logName.MatchString(name) }

// IsReleaseName reports whether a function of this name lets go of something.
func IsReleaseName(name string) bool { return releaseName.MatchString(name) }

// ClaimsExhaustion reports whether a node says that the attempts or the time have run out: "failed after 3 attempts".
func ClaimsExhaustion(node ast.Node) bool { return says(node, exhaustion) }

// AnnouncesRetry reports whether a node says that another attempt is to come: "retrying in 2s".
func AnnouncesRetry(node ast.Node) bool { return says(node, announcement) }

func says(node ast.Node, words *regexp.Regexp) bool {
	return Has(node, func(text *ast.BasicLit) bool { return words.MatchString(text.Value) })
}
