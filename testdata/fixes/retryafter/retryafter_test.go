package retryafter

import (
	"context"
	"testing"
	"time"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestTheHeaderIsObeyedUpToACap(t *testing.T) {
	script := append([]retrytest.Step{retrytest.Status(429).RetryAfter("40"), retrytest.Status(429).RetryAfter("86400")}, statuses(200)...)
	for name, call := range map[string]func(string) error{
		"Ignores": Ignores, "InClassifier": InClassifier, "Uncapped": Uncapped, "NoWait": NoWait,
		"AllOnOneSleep": func(url string) error { return AllOnOneSleep(context.Background(), url) },
	} {
		against(t, name, script, func(t *testing.T, server *retrytest.Server) {
			err := call(server.URL)
			if gaps := server.Gaps(); err != nil || len(gaps) != 2 || gaps[0] < 40*time.Second || gaps[1] < 15*time.Minute || gaps[1] > 30*time.Minute {
				t.Errorf("error %v after gaps of %v", err, gaps)
			}
		})
	}
}
