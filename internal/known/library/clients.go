package library

// stripe names the calls that are POSTs in every version. The others count as remote operations.
func stripe() *Library {
	const writes = "*.New *.Create *.Update *.Capture *.Confirm *.Pay *.Attach *.Reverse *.FinalizeInvoice *.SendInvoice"
	return &Library{
		Name:   "stripe-go",
		Paths:  []string{"github.com/stripe/stripe-go"},
		Policy: "Params",
		Fields: map[Knob]string{Key: "IdempotencyKey", Context: "Context", Header: "Headers"},
		Calls: Calls{
			writes:                               Write{Error: "Error", Status: "HTTPStatusCode"},
			"Params.SetIdempotencyKey":           Set{Key: Arg(1)},
			"NewIdempotencyKey":                  Random{},
			"String Int64 Float64 Bool":          Pointer{},
			"Params.* *.AddMetadata *.AddExpand": Inert{},
		},
		Remedies: []Remedy{{Rule: "keyinloop", Title: sendKey, At: writes, Edit: SetKey("$1.SetIdempotencyKey($key)")}},
	}
}

func oauth2() *Library {
	return &Library{
		Name:   "oauth2",
		Paths:  []string{"golang.org/x/oauth2"},
		Policy: "Transport",
		Fields: map[Knob]string{Base: "Base"},
		Calls: Calls{
			"NewClient": Authorize{Context: 0, Transport: "Transport"},
			"Config.Client clientcredentials.Config.Client jwt.Config.Client": Authorize{Context: 1, Transport: "Transport"},
			"Transport.RoundTrip": Forward{Knobs{Parent: receiver, Request: Arg(1)}},
		},
	}
}

func otelhttp() *Library {
	return &Library{
		Name:   "otelhttp",
		Paths:  []string{"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"},
		Policy: "Transport",
		Calls: Calls{
			"NewTransport":        Make{"Transport", Knobs{Base: Arg(0)}},
			"Transport.RoundTrip": Forward{Knobs{Parent: receiver, Request: Arg(1)}},
		},
	}
}
