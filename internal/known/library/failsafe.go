package library

import "maps"

func failsafe() *Library {
	const builder = "retrypolicy.Builder"
	defaults := Knobs{Repeat: OnFailure, Limit: Const(3), Endless: on, Exhaust: on}
	forHTTP := Knobs{RetryIf: Func("failsafehttp.failed"), Hints: on}
	maps.Copy(forHTTP, defaults)

	return &Library{
		Name:   "failsafe-go",
		Paths:  []string{"github.com/failsafe-go/failsafe-go"},
		Policy: builder,
		Calls: Calls{
			"retrypolicy.NewBuilder retrypolicy.NewWithDefaults retrypolicy.Builder retrypolicy.WithDefaults": Make{builder, defaults},
			"failsafehttp.NewRetryPolicyBuilder failsafehttp.RetryPolicyBuilder":                              Make{builder, forHTTP},
			"failsafehttp.failed": Judge{Errors: true, Statuses: []Span{{429, 429}, {500, 500}, {502, 599}}},

			builder + ".WithMaxAttempts":   Set{Limit: Arg(1), Free: off},
			builder + ".WithMaxRetries":    Set{Limit: Arg(1), Free: Const(1)},
			builder + ".WithMaxDuration":   Set{Elapsed: Arg(1)},
			builder + ".WithBudget":        Set{Context: Unknown{}},
			builder + ".ReturnLastFailure": Set{Exhaust: off},
			builder + ".WithDelay":         Set{Wait: Arg(1)},
			builder + ".WithBackoff":       Set{Wait: Arg(1), Ceiling: Arg(2), Factor: Const(2), Shortens: off},
			builder + ".WithBackoffFactor": Set{Wait: Arg(1), Ceiling: Arg(2), Factor: Arg(3), Shortens: off},
			builder + ".WithRandomDelay":   Set{Wait: Arg(2), Ceiling: off, Factor: off, Shortens: on},
			builder + ".WithJitter":        Set{Scatter: Arg(1)},
			builder + ".WithJitterFactor":  Set{Jitter: Arg(1)},
			builder + ".WithDelayFunc":     Set{Pacer: Arg(1)},
			builder + ".HandleIf":          Add{RetryIf: Arg(1)},
			builder + ".HandleErrors":      Add{RetryIf: Each(1)},
			builder + ".HandleErrorTypes":  Add{RetryIf: Unknown{}},
			builder + ".HandleResult":      Add{RetryIf: Unknown{}},
			builder + ".AbortIf":           Add{AbortIf: Arg(1)},
			builder + ".AbortOnErrors":     Add{AbortIf: Each(1)},
			builder + ".AbortOnErrorTypes": Add{AbortIf: Unknown{}},
			builder + ".AbortOnResult":     Add{AbortIf: Unknown{}},
			builder + ".Build":             Clone{},

			"timeout.New timeout.NewBuilder timeout.With timeout.Builder": Make{"timeout.Builder", Knobs{Deadline: Arg(0)}},
			"timeout.Builder.Build": Clone{},

			"With WithAny NewExecutor":             Make{"Executor", Knobs{Policies: Arg(0)}},
			"Executor.Compose Executor.ComposeAny": Clone{Add{Policies: Arg(1)}},
			"Executor.WithContext":                 Clone{Set{Context: Arg(1)}},
			"Executor.Context Execution.Context":   Get(Context),

			"Executor.Run Executor.Get":                           Run{1, PassNothing, Knobs{Parent: receiver}},
			"Executor.RunWithExecution Executor.GetWithExecution": Run{1, PassObject, Knobs{Parent: receiver}},
			"Run Get":                           Run{0, PassNothing, Knobs{Policies: Arg(1)}},
			"RunWithExecution GetWithExecution": Run{0, PassObject, Knobs{Policies: Arg(1)}},

			"failsafehttp.NewRoundTripper":             Make{"failsafehttp.roundTripper", Knobs{Base: Arg(0), Policies: Arg(1)}},
			"failsafehttp.NewRoundTripperWithExecutor": Make{"failsafehttp.roundTripper", Knobs{Base: Arg(0), Parent: Arg(1)}},
			"failsafehttp.roundTripper.RoundTrip":      Forward{Knobs{Parent: receiver, Request: Arg(1)}},
			"failsafehttp.NewRequest":                  Make{"failsafehttp.Request", Knobs{Request: Arg(0), Client: Arg(1), Policies: Arg(2)}},
			"failsafehttp.NewRequestWithExecutor":      Make{"failsafehttp.Request", Knobs{Request: Arg(0), Client: Arg(1), Parent: Arg(2)}},
			"failsafehttp.Request.Do":                  Forward{Knobs{Parent: receiver}},

			builder + ".* timeout.Builder.* Execution.* Executor.OnDone Executor.OnSuccess Executor.OnFailure": Inert{},
		},
		Remedies: []Remedy{
			{
				Rule: "fixeddelay", Title: addJitter, At: builder + ".WithDelay *.WithBackoff *.WithBackoffFactor",
				Shortens: true, Edit: Chain(".WithJitterFactor(0.2)"),
			},
			{Rule: "unboundedloop", Title: capAttempts, At: "*.WithMaxRetries *.WithMaxAttempts", Edit: Assign("$attempts")},
		},
	}
}
