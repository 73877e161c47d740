// Package analyzers lists retrylint's analyzers, for a host to run.
package analyzers

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/analyzers/bodyleak"
	"github.com/retrylint/retrylint/analyzers/bodyreuse"
	"github.com/retrylint/retrylint/analyzers/ctxsleep"
	"github.com/retrylint/retrylint/analyzers/directive"
	"github.com/retrylint/retrylint/analyzers/fixeddelay"
	"github.com/retrylint/retrylint/analyzers/keyctx"
	"github.com/retrylint/retrylint/analyzers/keyearly"
	"github.com/retrylint/retrylint/analyzers/keyinloop"
	"github.com/retrylint/retrylint/analyzers/keyrace"
	"github.com/retrylint/retrylint/analyzers/keyreuse"
	"github.com/retrylint/retrylint/analyzers/lostfailure"
	"github.com/retrylint/retrylint/analyzers/nestedretry"
	"github.com/retrylint/retrylint/analyzers/nokey"
	"github.com/retrylint/retrylint/analyzers/notimeout"
	"github.com/retrylint/retrylint/analyzers/retry4xx"
	"github.com/retrylint/retrylint/analyzers/retryafter"
	"github.com/retrylint/retrylint/analyzers/runawaywait"
	"github.com/retrylint/retrylint/analyzers/timebudget"
	"github.com/retrylint/retrylint/analyzers/unboundedloop"
)

var rules = []*analysis.Analyzer{
	notimeout.Analyzer,
	nokey.Analyzer,
	keyinloop.Analyzer,
	fixeddelay.Analyzer,
	unboundedloop.Analyzer,
	retry4xx.Analyzer,
	bodyreuse.Analyzer,
	keyreuse.Analyzer,
	nestedretry.Analyzer,
	retryafter.Analyzer,
	ctxsleep.Analyzer,
	timebudget.Analyzer,
	bodyleak.Analyzer,
	lostfailure.Analyzer,
	runawaywait.Analyzer,
	keyrace.Analyzer,
	keyearly.Analyzer,
	keyctx.Analyzer,
}

var all = append(slices.Clip(rules), directive.New(rules))

// All returns every rule, and last the analyzer that checks ignore comments.
func All() []*analysis.Analyzer { return slices.Clone(all) }
