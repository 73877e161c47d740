package library

import "maps"

// kitPath is the import path of retrykit itself.
const kitPath = "github.com/retrylint/retrylint/retrykit"

// KitAt returns the package of retrykit's row for a copy of it, which a module may have at any path.
func KitAt(importPath string) Package { return Package{Library: byPath()[kitPath], Root: importPath} }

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
		return policy(Knobs{Base: base, Options: options, RetryIf: Func("transient"), Hints: Capped})
	}
	return &Library{
		Name:     "retrykit",
		Paths:    []string{kitPath},
		Source:   true,
		Backstop: true,
		Policy:   "Policy",
		Calls: Calls{
			"WithAttempts": Make{"Option", Knobs{Limit: Arg(0)}},
			"WithBackoff":  Make{"Option", Knobs{Wait: Arg(0), Ceiling: Arg(1)}},
			"WithTimeout":  Make{"Option", Knobs{AttemptLimit: Arg(0)}},
			"WithAutoKey":  Make{"Option", Knobs{AutoKey: on}},

			"WithStrictRetryAfter WithBudget WithoutBudget WithBreaker WithHook": Make{Type: "Option"},

			// The adapter puts the transport of NewClient, Bounded and Keyed in an *http.Client.
			"NewPolicy":           Make{"Policy", Knobs{Options: Each(0)}},
			"Do":                  Run{2, PassContext, policy(Knobs{Context: Arg(0), Options: Arg(1)})},
			"NewTransport":        Make{"transport", transport(Arg(0), 1)},
			"NewClient":           Make{"transport", transport(off, 0)},
			"Bounded":             Make{"transport", Knobs{Client: Arg(0), Deadline: Unknown{}}},
			"BoundedFunc":         Make{"transport", Knobs{Base: Arg(0), Deadline: Unknown{}}},
			"Keyed":               Make{"transport", Knobs{Client: Arg(1), Key: Arg(0)}},
			"transport.RoundTrip": Forward{Knobs{Parent: receiver, Request: Arg(1)}},

			"NewKey":      Random{},
			"Permanent":   MarkError{},
			"IsPermanent": IsMarked{},

			"Hopeless":  Judge{Statuses: []Span{{400, 407}, {410, 420}, {422, 422}, {424, 424}, {426, 428}, {430, 499}}},
			"transient": Judge{Errors: true, Statuses: []Span{{408, 408}, {421, 421}, {425, 425}, {429, 429}, {500, 500}, {502, 504}, {520, 524}, {529, 529}}},
			"refuses":   Judge{Statuses: []Span{{421, 421}, {429, 429}}},
		},
	}
}
