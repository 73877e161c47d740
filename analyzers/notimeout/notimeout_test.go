package notimeout_test

import (
	"testing"

	"github.com/retrylint/retrylint/analyzers/notimeout"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

func TestFindings(t *testing.T) { ruletest.Run(t, notimeout.Analyzer) }
