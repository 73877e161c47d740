package ctxsleep_test

import (
	"testing"

	"github.com/retrylint/retrylint/analyzers/ctxsleep"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

func TestFindings(t *testing.T) { ruletest.Run(t, ctxsleep.Analyzer) }
