package library

import (
	"maps"
	"path"
)

// Kit is the name of retrykit's row. Each module has its own copy, so the row has no paths.
const Kit = "retrykit"

// isKit reports whether a package is retrykit, or a copy of it.
func isKit(importPath string) bool { return path.Base(importPath) == Kit }

// retrykit describes the parts that retry or wrap a client. The small pieces are read from their source.
func retrykit() *Library {
	policy := func(more Knobs) Knobs {
		knobs := Knobs{
			Repeat: OnFailure, Limit: Const(4), AttemptLimit: 30 * second, AbortIf: Func("IsPermanent"),
			Wait: 500 * millisecond, Factor: Const(2), Ceiling: 30 * second, Shortens: Always,
		}
		maps.Copy(knobs, more)
		return knobs
	}
	transport := func(base Value, options Each) Knobs {
		return policy(Knobs{Base: base, Options: options, RetryIf: Func("transient"), Unkeyed: Func("unapplied"), Hints: Capped})
	}
	return &Library{
		Name:     Kit,
		Source:   true,
		Backstop: true,
		Policy:   "Policy",
		Calls: Calls{
			"WithAttempts": Make{"Option", Knobs{Limit: Arg(0)}},
			"WithBackoff":  Make{"Option", Knobs{Wait: Arg(0), Ceiling: Arg(1)}},
			"WithTimeout":  Make{"Option", Knobs{AttemptLimit: Arg(0)}},
			"WithAutoKey":  Make{"Option", Knobs{AutoKey: on}},

			"WithStrictRetryAfter WithBudget WithoutBudget WithBreaker WithHook": Make{Type: "Option"},

			"NewPolicy":           Make{"Policy", Knobs{Options: Each(0)}},
			"Do":                  Run{2, PassContext, policy(Knobs{Context: Arg(0), Options: Arg(1)})},
			"NewTransport":        Make{"transport", transport(Arg(0), 1)},
			"NewClient":           WrapClient{"transport", transport(off, 0)},
			"Bounded":             WrapClient{"transport", Knobs{Client: Arg(0), Deadline: Unknown{}}},
			"BoundedFunc":         WrapClient{"transport", Knobs{Base: Arg(0), Deadline: Unknown{}}},
			"Keyed":               WrapClient{"transport", Knobs{Client: Arg(1), Key: Arg(0)}},
			"transport.RoundTrip": Forward{Knobs{Parent: receiver, Request: Arg(1)}},

			"KeyedRequest": AddKey{Key: 0, Request: 1},
			"NewKey":       Random{},
			"Permanent":    MarkError{},
			"IsPermanent":  IsMarked{},

			"Hopeless":  Judge{Statuses: []Span{{400, 407}, {410, 420}, {422, 422}, {424, 424}, {426, 428}, {430, 499}}},
			"transient": Judge{Errors: true, Statuses: []Span{{408, 408}, {421, 421}, {425, 425}, {429, 429}, {500, 500}, {502, 504}, {520, 524}, {529, 529}}},
			"unapplied": Judge{Refusals: true, Statuses: []Span{{421, 421}, {429, 429}}},
		},
	}
}
