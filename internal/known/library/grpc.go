package library

// unknownCode is the code of gRPC for an error that is not one of its own.
const unknownCode = 2

func grpcService() *Service {
	return &Service{Wire: GRPC, Errors: []Error{{Type: "google.golang.org/grpc/internal/status.Error", Methods: "GRPCStatus Is"}}}
}

// grpc leaves streams alone: they are meant to stay open. Its adapter runs interceptors and service configs.
func grpc() *Library {
	service := grpcService()
	service.Hangs = true
	return &Library{
		Name:    "gRPC",
		Paths:   []string{"google.golang.org/grpc"},
		Service: service,
		Signs:   map[string]string{"CallOption ClientConn ClientConnInterface": "stub"},
		Calls: Calls{
			"NewClient Dial": Connect{URL: Arg(0), Options: options},
			"DialContext":    Connect{URL: Arg(1), Options: options},

			"WithMaxCallAttempts":             option(Knobs{Limit: Arg(0)}),
			"WithResolvers WithServiceConfig": option(Knobs{Bound: on}),

			"With* StaticMethod WaitForReady Header Trailer Peer MaxCall* UseCompressor PerRPCCredentials": Option{},

			"{stub,health/*}.New*Client": Lend{},
			"{stub,health/*Client}.*":    Operate{Takes: "CallOption"},

			"status.Code *status.Status.Code": Status{Else: unknownCode},
			"metadata.MD.{Set,Append}":        Put{Name: Arg(1), Value: Arg(2)},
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

// connect is known for unary calls. Its codes are those of gRPC.
func connect() *Library {
	return &Library{
		Name:    "connect-go",
		Paths:   []string{"connectrpc.com/connect", "github.com/bufbuild/connect-go"},
		Service: &Service{Wire: GRPC, Hangs: true, Errors: []Error{{Type: "Error", Methods: "Code Message Details Meta"}}},
		Signs:   map[string]string{"Response": "stub"},
		Calls: Calls{
			"NewClient":            Connect{Client: Arg(0), URL: Arg(1), Options: options},
			"With{,Client}Options": option(Knobs{Options: options}),
			"WithInterceptors":     option(Knobs{Bound: on, Extras: on}),
			"With*":                Option{},
			"Client.CallUnary":     Operate{},
			"stub.*":               Operate{Takes: "Request"},
			"Error.Code":           Status{Else: unknownCode},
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
