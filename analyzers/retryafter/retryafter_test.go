package retryafter_test

import (
	"testing"

	"github.com/retrylint/retrylint/analyzers/retryafter"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

func TestFindings(t *testing.T) { ruletest.Run(t, retryafter.Analyzer) }
