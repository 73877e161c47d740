package nokey_test

import (
	"testing"

	"github.com/retrylint/retrylint/analyzers/nokey"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

func TestFindings(t *testing.T) { ruletest.Run(t, nokey.Analyzer) }
