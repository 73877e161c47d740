package failsafe

import (
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/retrypolicy"

	"example.com/libraries/api"
)

func oneSecond(failsafe.ExecutionAttempt[any]) time.Duration { return time.Second }

func JitterFollowsDelayFunc(url string) error {
	policy := retrypolicy.NewBuilder[any]().WithDelayFunc(oneSecond).WithJitterFactor(0.5).Build()
	return failsafe.With(policy).Run(func() error { return api.Fetch(url) })
}
