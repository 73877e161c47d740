package analyzers_test

import (
	"testing"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/ruletest"
	"github.com/retrylint/retrylint/internal/settings"
)

func TestLookAlikesAndSoundCodeGetNoFalseFinding(t *testing.T) {
	ruletest.RunTogether(t, analyzers.All(), "lookalikes", "sound")
}

func TestStrictCountsNoCallersContextAsABound(t *testing.T) {
	settings.Current.Strict = true
	t.Cleanup(func() { settings.Current.Strict = false })
	ruletest.RunTogether(t, analyzers.All(), "strict")
}
