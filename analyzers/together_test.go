package analyzers_test

import (
	"testing"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

func TestLookAlikesAndSoundCodeGetNoFalseFinding(t *testing.T) {
	ruletest.RunTogether(t, analyzers.All(), "lookalikes", "sound")
}

func TestStrictCountsNoCallersContextAsABound(t *testing.T) {
	strict := &settings.Settings{Strict: true}
	ruletest.RunTogether(t, strict.Bind(analyzers.All()), "strict")
}
