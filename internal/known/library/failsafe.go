package library

import "maps"

func failsafe() *Library {
	const builder, builders = "retrypolicy.Builder", "retrypolicy.{,RetryPolicy}Builder" // the second is its name before v0.7.0 too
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

			builders + ".WithMaxAttempts":   Set{Limit: Arg(1), Free: off},
			builders + ".WithMaxRetries":    Set{Limit: Arg(1), Free: Const(1)},
			builders + ".WithMaxDuration":   Set{Elapsed: Arg(1)},
			builders + ".WithBudget":        Set{Context: Unknown{}},
			builders + ".ReturnLastFailure": Set{Exhaust: off},
			builders + ".WithDelay":         Set{Wait: Arg(1)},
			builders + ".WithBackoff":       Set{Wait: Arg(1), Ceiling: Arg(2), Factor: Const(2), Shortens: off},
			builders + ".WithBackoffFactor": Set{Wait: Arg(1), Ceiling: Arg(2), Factor: Arg(3), Shortens: off},
			builders + ".WithRandomDelay":   Set{Wait: Arg(2), Ceiling: off, Factor: off, Shortens: on},
			builders + ".WithJitter":        Set{Scatter: Arg(1)},
			builders + ".WithJitterFactor":  Set{Jitter: Arg(1)},
			builders + ".WithDelayFunc":     Set{Pacer: Arg(1)},
			builders + ".HandleIf":          Add{RetryIf: Arg(1)},
			builders + ".HandleErrors":      Add{RetryIf: Each(1)},
			builders + ".HandleErrorTypes":  Add{RetryIf: Unknown{}},
			builders + ".HandleResult":      Add{RetryIf: Unknown{}},
			builders + ".AbortIf":           Add{AbortIf: Arg(1)},
			builders + ".AbortOnErrors":     Add{AbortIf: Each(1)},
			builders + ".AbortOnErrorTypes": Add{AbortIf: Unknown{}},
			builders + ".AbortOnResult":     Add{AbortIf: Unknown{}},
			builders + ".Build":             Clone{},

			"timeout.New timeout.NewBuilder timeout.With timeout.Builder": Make{"timeout.Builder", Knobs{Deadline: Arg(0)}},
			"timeout.Builder.Build": Clone{},

			"circuitbreaker.{NewBuilder,NewWithDefaults,Builder,WithDefaults}": Make{Type: "circuitbreaker.Builder"},
			"circuitbreaker.*Builder.Build":                                    Clone{},
			"circuitbreaker.*Builder.*":                                        Inert{},

			"With WithAny NewExecutor":             Make{"Executor", Knobs{Policies: Arg(0)}},
			"Executor.Compose Executor.ComposeAny": Clone{Add{Policies: Arg(1)}},
			"Executor.WithContext":                 Clone{Set{Context: Arg(1)}},
			"Executor.Context Execution.Context":   Get(Context),

			"Executor.{Run,Get}{,Async}":                      Run{1, PassNothing, Knobs{Parent: receiver}},
			"Executor.{Run,Get}{,Async}WithExecution{,Async}": Run{1, PassObject, Knobs{Parent: receiver}},
			"{Run,Get}{,Async}":                               Run{0, PassNothing, Knobs{Policies: Arg(1)}},
			"{Run,Get}WithExecution{,Async}":                  Run{0, PassObject, Knobs{Policies: Arg(1)}},

			"failsafehttp.NewRoundTripper":             Make{"failsafehttp.roundTripper", Knobs{Base: Arg(0), Policies: Arg(1)}},
			"failsafehttp.NewRoundTripperWithExecutor": Make{"failsafehttp.roundTripper", Knobs{Base: Arg(0), Parent: Arg(1)}},
			"failsafehttp.roundTripper.RoundTrip":      Forward{Knobs{Parent: receiver, Request: Arg(1)}},
			"failsafehttp.NewRequest":                  Make{"failsafehttp.Request", Knobs{Request: Arg(0), Client: Arg(1), Policies: Arg(2)}},
			"failsafehttp.NewRequestWithExecutor":      Make{"failsafehttp.Request", Knobs{Request: Arg(0), Client: Arg(1), Parent: Arg(2)}},
			"failsafehttp.Request.Do":                  Forward{Knobs{Parent: receiver}},

			builders + ".* timeout.Builder.* Execution.* Executor.OnDone Executor.OnSuccess Executor.OnFailure": Inert{},
		},
		Remedies: []Remedy{
			{
				Rule: "fixeddelay", Title: addJitter, At: "retrypolicy.*Builder.{WithDelay,WithBackoff,WithBackoffFactor}",
				Shortens: true, Edit: Chain(".WithJitterFactor(0.2)"),
			},
			{Rule: "unboundedloop", Title: capAttempts, At: "*.WithMaxRetries *.WithMaxAttempts", Edit: Assign("$attempts")},
		},
	}
}
