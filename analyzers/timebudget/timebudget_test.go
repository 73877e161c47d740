package timebudget_test

import (
	"testing"

	"github.com/retrylint/retrylint/analyzers/timebudget"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

func TestFindings(t *testing.T) { ruletest.Run(t, timebudget.Analyzer) }
