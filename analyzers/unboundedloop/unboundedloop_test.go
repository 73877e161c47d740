package unboundedloop_test

import (
	"testing"

	"github.com/retrylint/retrylint/analyzers/unboundedloop"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

func TestFindings(t *testing.T) { ruletest.Run(t, unboundedloop.Analyzer) }
