package library

func cenkalti() *Library {
	const runners = "Retry RetryWithData RetryNotify RetryNotifyWithData RetryNotifyWithTimer RetryNotifyWithTimerAndData"
	return &Library{
		Name:   "cenkalti/backoff",
		Paths:  []string{"github.com/cenkalti/backoff"},
		Source: true,
		Policy: "BackOff",
		Remedies: []Remedy{
			{
				Rule: "fixeddelay", Title: addJitter, At: "NewConstantBackOff", Since: 4, Until: 4, Shortens: true,
				Edit: Replace("$lib.NewExponentialBackOff($lib.WithInitialInterval($1), $lib.WithMaxInterval($1), $lib.WithMaxElapsedTime(0))"),
			},
			{
				Rule: "fixeddelay", Title: addJitter, At: "NewConstantBackOff", Until: 3, Shortens: true,
				Edit: Replace("&$lib.ExponentialBackOff{InitialInterval: $1, MaxInterval: $1, Multiplier: 1, RandomizationFactor: $lib.DefaultRandomizationFactor, Clock: $lib.SystemClock}"),
			},
			{
				Rule: "fixeddelay", Title: addJitter, At: "NewConstantBackOff", Since: 5, Shortens: true,
				Edit: Replace("&$lib.ExponentialBackOff{InitialInterval: $1, MaxInterval: $1, Multiplier: 1, RandomizationFactor: $lib.DefaultRandomizationFactor}"),
			},
			{
				Rule: "fixeddelay", Title: addJitter, At: "WithRandomizationFactor ExponentialBackOff.RandomizationFactor", Shortens: true,
				Edit: Assign("$lib.DefaultRandomizationFactor"),
			},
			{Rule: "unboundedloop", Title: capAttempts, At: runners, Until: 4, Edit: Wrap{Arg: 2, Before: "$lib.WithMaxRetries(", After: ", $attempts)", Outer: true}},
			{Rule: "unboundedloop", Title: capAttempts, At: "WithMaxTries", Since: 5, Edit: Assign("$attempts")},
			{Rule: "unboundedloop", Title: capAttempts, At: "Retry", Since: 5, Edit: Append("$lib.WithMaxTries($attempts)")},
			{Rule: "retry4xx", Title: stopPermanent, At: runners, Edit: Mark("Permanent")},
		},
	}
}

func avast() *Library {
	return &Library{
		Name:   "avast/retry-go",
		Paths:  []string{"github.com/avast/retry-go"},
		Source: true,
		Remedies: []Remedy{
			{
				Rule: "fixeddelay", Title: addJitter, At: "DelayType", Unless: "MaxJitter MaxDelay", // RandomDelay panics on 0, and the ceiling comes after it
				Edit: Wrap{Arg: 1, Before: "$lib.CombineDelay(", After: ", $lib.RandomDelay)"},
			},
			{Rule: "unboundedloop", Title: capAttempts, At: "Attempts", Edit: Assign("$attempts")},
			{Rule: "unboundedloop", Title: capAttempts, At: "UntilSucceeded", Edit: Replace("$lib.Attempts($attempts)")},
			{Rule: "retry4xx", Title: stopPermanent, At: "Do DoWithData Retrier.Do RetrierWithData.Do", Edit: Mark("Unrecoverable")},
		},
	}
}

func sethvargo() *Library {
	return &Library{
		Name:   "sethvargo/go-retry",
		Paths:  []string{"github.com/sethvargo/go-retry"},
		Source: true,
		Policy: "Backoff",
		Signal: "retryableError",
		Remedies: []Remedy{
			{Rule: "fixeddelay", Title: addJitter, At: "Do DoValue", Shortens: true, Edit: Wrap{Arg: 2, Before: "$lib.WithJitterPercent(20, ", After: ")"}},
			{Rule: "unboundedloop", Title: capAttempts, At: "Do DoValue", Edit: Wrap{Arg: 2, Before: "$lib.WithMaxRetries($attempts, ", After: ")", Outer: true}},
			{Rule: "retry4xx", Title: stopPermanent, At: "Do DoValue Constant Exponential Fibonacci", Edit: Unmark("RetryableError")},
		},
	}
}

// jpillora only computes waits. Its Jitter would halve them, so a loop that uses it gets the fix of any other loop.
func jpillora() *Library {
	return &Library{Name: "jpillora/backoff", Paths: []string{"github.com/jpillora/backoff"}, Source: true}
}

// lestrrat waits in a goroutine, which is too indirect to be read. Its adapter has Continue.
func lestrrat() *Library {
	policy := func(knobs Knobs) Make {
		knobs[Options], knobs[Limit] = options, Const(10)
		return Make{"Policy", knobs}
	}
	return &Library{
		Name:   "lestrrat-go/backoff",
		Paths:  []string{"github.com/lestrrat-go/backoff"},
		Policy: "Policy",
		Calls: Calls{
			"Constant NewConstantPolicy":       policy(Knobs{Wait: 60 * second}),
			"Exponential NewExponentialPolicy": policy(Knobs{Wait: 500 * millisecond, Factor: Const(1.5), Ceiling: 60 * second}),
			"*Policy.Start":                    Make{"Controller", Knobs{Parent: receiver, Context: Arg(1)}},

			"WithMaxRetries":               option(Knobs{Limit: Or{Arg(0), NoLimit}}),
			"WithInterval WithMinInterval": option(Knobs{Wait: Arg(0)}),
			"WithMaxInterval":              option(Knobs{Ceiling: Arg(0)}),
			"WithMultiplier":               option(Knobs{Factor: Arg(0)}),
			"WithJitterFactor":             option(Knobs{Jitter: Arg(0)}),
			"WithRNG":                      Option{},
		},
	}
}

// lo is read, since Attempt and its like are plain loops. Its row is for RandomString.
func lo() *Library {
	return &Library{Name: "samber/lo", Paths: []string{"github.com/samber/lo"}, Source: true, Calls: Calls{"RandomString": Random{}}}
}

// goZero runs each attempt in a goroutine, which is too indirect to be read.
func goZero() *Library {
	policy := func(ctx Value) Knobs {
		return Knobs{Context: ctx, Options: options, Repeat: OnFailure, Limit: Const(3)}
	}
	return &Library{
		Name:   "go-zero",
		Paths:  []string{"github.com/zeromicro/go-zero/core/fx"},
		Policy: "retryOptions",
		Calls: Calls{
			"DoWithRetry":      Run{0, PassNothing, policy(off)},
			"DoWithRetryCtx":   Run{1, PassAttempt, policy(Arg(0))},
			"WithRetry":        option(Knobs{Limit: Arg(0)}),
			"WithInterval":     option(Knobs{Wait: Arg(0)}),
			"WithTimeout":      option(Knobs{Deadline: Arg(0)}),
			"WithIgnoreErrors": option(Knobs{AbortIf: Arg(0)}),
		},
	}
}
