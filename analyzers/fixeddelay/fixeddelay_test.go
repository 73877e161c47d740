package fixeddelay_test

import (
	"testing"

	"github.com/retrylint/retrylint/analyzers/fixeddelay"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

func TestFindings(t *testing.T) { ruletest.Run(t, fixeddelay.Analyzer) }
