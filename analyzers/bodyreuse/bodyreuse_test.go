package bodyreuse_test

import (
	"testing"

	"github.com/retrylint/retrylint/analyzers/bodyreuse"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

func TestFindings(t *testing.T) { ruletest.Run(t, bodyreuse.Analyzer) }
