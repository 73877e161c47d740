package library

func grpcService() *Service {
	return &Service{Wire: GRPC, Errors: []Error{{Type: "google.golang.org/grpc/internal/status.Error", Methods: "GRPCStatus Is"}}}
}

// grpc leaves streams alone: they are meant to stay open.
func grpc() *Library {
	service := grpcService()
	service.Hangs = true
	const unknown = 2
	return &Library{
		Name:    "gRPC",
		Paths:   []string{"google.golang.org/grpc"},
		Service: service,
		Signs:   map[string]string{"CallOption ClientConn ClientConnInterface": "stub"},
		Calls: Calls{
			"NewClient Dial": Connect{URL: Arg(0), Options: options},
			"DialContext":    Connect{URL: Arg(1), Options: options},

			"WithUnaryInterceptor WithChainUnaryInterceptor": Make{"option", Knobs{Interceptors: Arg(0)}},
			"WithDefaultServiceConfig":                       Make{"option", Knobs{ServiceConfig: Arg(0)}},
			"WithDisableRetry":                               Make{"option", Knobs{NoRetry: on}},
			"WithMaxCallAttempts":                            Make{"option", Knobs{Limit: Arg(0)}},
			"WithResolvers WithServiceConfig":                Make{"option", Knobs{Bound: on}},
			"With* StaticMethod WaitForReady Header Trailer Peer MaxCall* UseCompressor PerRPCCredentials": Option{},

			"{ClientConn,ClientConnInterface}.Invoke": Invoke{},
			"invoker":                    Proceed{},
			"{stub,health/*}.New*Client": Lend{},
			"{stub,health/*Client}.*":    Operate{Takes: "CallOption"},

			"status.Code *status.Status.Code":                                        Status{Else: unknown},
			"status.{FromError,Convert} *status.Status.Err *status.Error.GRPCStatus": Inspect{},
			"*status.Status.Message":                                                 Message{},

			"metadata.{Pairs,New}":                                  Pairs{},
			"metadata.MD.{Set,Append}":                              Put{Name: Arg(1), Value: Arg(2)},
			"metadata.{NewOutgoingContext,AppendToOutgoingContext}": Attach{},
		},
	}
}

// grpcMiddleware is read as any interceptor is. Its row is for the remedies.
func grpcMiddleware() *Library {
	return &Library{
		Name:   "go-grpc-middleware",
		Paths:  []string{"github.com/grpc-ecosystem/go-grpc-middleware"},
		Source: true,
		Remedies: []Remedy{
			{Rule: "fixeddelay", Title: addJitter, At: "*retry.BackoffLinear", Shortens: true, Edit: Replace("$lib.BackoffLinearWithJitter($1, 0.2)")},
			{Rule: "fixeddelay", Title: addJitter, At: "*retry.BackoffExponential", Shortens: true, Edit: Replace("$lib.BackoffExponentialWithJitter($1, 0.2)")},
		},
	}
}

// gax is read, but for its telemetry. Google's clients, which take its options, each set their own retries.
func gax() *Library {
	service := grpcService()
	service.Errors = append([]Error{{Type: "apierror.APIError", Methods: "GRPCStatus"}}, service.Errors...)
	return &Library{
		Name:    "gax",
		Paths:   []string{"github.com/googleapis/gax-go"},
		Source:  true,
		Service: service,
		Signs:   map[string]string{"CallOption": "client"},
		Calls:   Calls{"IsFeatureEnabled": Return{off}, "apierror.FromError": Return{off, off}, "client.*": Operate{}},
	}
}

// googleAPI is for the generated clients whose calls end in Do.
func googleAPI() *Library {
	return &Library{
		Name:    "Google APIs",
		Paths:   []string{"google.golang.org/api/googleapi"},
		Service: &Service{Wire: REST, Throttles: "403", Errors: []Error{{Type: "Error", Status: "Code"}}},
		Signs:   map[string]string{"CallOption": "call"},
		Calls:   Calls{"call.Do": Operate{}},
	}
}
