//go:build go1.21

// The constraint lets a copy of this file use generics in a module whose go line
// is older. A file without one keeps to the language of Go 1.16, and may use the
// standard library of Go 1.21.

package retrykit

import "context"

var defaultPolicy = NewPolicy()

// Do calls op until it succeeds, fails with an error for which [IsPermanent]
// holds, or the policy gives up. It returns the last attempt's value, and on
// failure an [*Error] around the last error. A nil policy stands for the
// defaults, with one budget for the whole process.
//
// Each attempt gets its own context, which ends at the policy's timeout or when
// op returns, so op must finish reading what it fetches. Do cannot tell whether
// op is safe to repeat: give a write its key before calling Do.
func Do[T any](ctx context.Context, policy *Policy, op func(context.Context) (T, error)) (T, error) {
	if policy == nil {
		policy = defaultPolicy
	}
	try := func() (T, error) {
		ctx, cancel := context.WithTimeout(ctx, policy.timeout)
		defer cancel()
		return op(ctx)
	}
	c := call{policy: policy}
	var value T
	for {
		if reason := c.begin(ctx); reason != "" {
			return value, c.giveUp(ctx, reason)
		}
		var err error
		if value, err = try(); err == nil {
			c.succeed()
			return value, nil
		}
		wait, reason := c.fail(ctx, failureOf(err))
		if reason == "" {
			reason = c.pause(ctx, wait)
		}
		if reason != "" {
			return value, c.giveUp(ctx, reason)
		}
	}
}
