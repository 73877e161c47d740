package keyinloop_test

import (
	"testing"

	"github.com/retrylint/retrylint/analyzers/keyinloop"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

func TestFindings(t *testing.T) { ruletest.Run(t, keyinloop.Analyzer) }
