package keyreuse_test

import (
	"testing"

	"github.com/retrylint/retrylint/analyzers/keyreuse"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

func TestFindings(t *testing.T) { ruletest.Run(t, keyreuse.Analyzer) }
