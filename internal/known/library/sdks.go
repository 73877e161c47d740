package library

// awsWrites are the operations that send or add something each time. What the others create has a name or a token.
const awsWrites = "{SendMessage,SendMessageBatch,Publish,PublishBatch,PutRecord,PutRecords,PutRecordBatch,PutEvents,SendEmail,SendRawEmail,SendTemplatedEmail}"

const (
	awsTokens  = Text("ClientToken ClientRequestToken IdempotencyToken")
	awsRetried = Text(network + " 429 " + serverErrors)
)

// awsCodes leaves out the 4xx, whose codes each service names for itself.
var awsCodes = map[int]string{429: "ThrottlingException", 500: "InternalFailure", 502: "BadGateway", 503: "ServiceUnavailable", 504: "GatewayTimeout"}

func aws2() *Library {
	client := func(attempts Const) Connect {
		settings := Applied{Arg(0), last}
		return Connect{Builtin: attempts, Limit: Or{Field{settings, "RetryMaxAttempts"}, Field{settings, "Retryer"}}, Bound: Field{settings, "HTTPClient"}}
	}
	return &Library{
		Name:  "AWS SDK v2",
		Paths: []string{"github.com/aws/aws-sdk-go-v2", "github.com/aws/smithy-go"},
		Service: &Service{
			Wire: REST, Throttles: "400", Hangs: true, Key: "ClientToken",
			Set: Knobs{
				Options: options, RetryOn: awsRetried, Wait: second, Factor: Const(2), Ceiling: 20 * second, Shortens: Always,
				Tokens: awsTokens, KeepsToken: on,
			},
			Errors: []Error{
				{On: anyFailure, Type: "github.com/aws/smithy-go.OperationError", Methods: "Service Operation"},
				{Type: "aws/transport/http.ResponseError", Methods: "HTTPStatusCode HTTPResponse ServiceRequestID"},
				{Type: "github.com/aws/smithy-go/transport/http.ResponseError", Methods: "HTTPStatusCode HTTPResponse"},
				{
					Type: "github.com/aws/smithy-go.GenericAPIError", Methods: "ErrorCode ErrorMessage ErrorFault",
					Names: map[string]map[int]string{"": awsCodes, "Code": awsCodes},
				},
			},
		},
		Signs: map[string]string{"service/*Input": "service/any.Client"},
		Calls: Calls{
			"service/*.New{,FromConfig}":                     client(3),
			"service/dynamodb.New{,FromConfig}":              client(4),
			"config.LoadDefaultConfig":                       Connect{Options: options},
			"config.WithRetryMaxAttempts config.WithRetryer": Make{"option", Knobs{Limit: Arg(0)}},
			"config.WithHTTPClient":                          Make{"option", Knobs{Bound: Arg(0)}},
			"config.With*":                                   Option{},
			"aws/retry.NewStandard":                          Connect{Limit: Field{Applied{Empty{}, last}, "MaxAttempts"}},
			"aws/retry.AddWithMaxAttempts":                   Connect{Limit: Arg(1)},

			"service/*.Client." + awsWrites:                            Operate{Effect: Write, Takes: "service/*Input"},
			"service/*.Client.{Get*,List*,Describe*,Head*,Query,Scan}": Operate{Effect: Read, Takes: "service/*Input"},
			"service/*.Client.*":                                       Operate{Takes: "service/*Input"},

			"aws.{String,Int,Int32,Int64,Bool} ptr.String": Pointer{},
			"*ResponseError.HTTPStatusCode":                Status{},
			"*APIError.ErrorFault":                         StatusClass{5: 1, 4: 2},
			"*APIError.ErrorCode":                          StatusName{},
		},
	}
}

func aws1() *Library {
	retries := func(config Value) Value { return Or{Retries{Field{config, "MaxRetries"}}, Field{config, "Retryer"}} }
	client := func(attempts Const) Connect {
		return Connect{Builtin: attempts, Limit: Or{retries(last), Arg(0)}, Bound: Or{Field{last, "HTTPClient"}, Arg(0)}}
	}
	return &Library{
		Name:  "AWS SDK v1",
		Paths: []string{"github.com/aws/aws-sdk-go"},
		Service: &Service{
			Wire: REST, Throttles: "400", Hangs: true, Key: "ClientToken",
			Set: Knobs{RetryOn: awsRetried, Wait: 30 * millisecond, Factor: Const(2), Ceiling: 300 * second, Jitter: on, Tokens: awsTokens},
			Errors: []Error{
				{Type: "aws/awserr.requestError", Methods: "Code Message OrigErr StatusCode RequestID", Names: map[string]map[int]string{"": awsCodes}},
				{On: network, Type: "aws/awserr.baseError", Methods: "Code Message OrigErr", Names: map[string]map[int]string{"": {0: "RequestError"}}},
			},
		},
		Signs: map[string]string{"service/*Input": "service/any.Client"},
		Calls: Calls{
			"aws/session.{New,NewSession}": Connect{Limit: retries(last), Bound: Field{last, "HTTPClient"}},
			"aws/session.Must":             Return{Arg(0)},
			"service/*.New":                client(4),
			"service/dynamodb.New":         client(11),

			"service/*.*." + awsWrites + "{,WithContext}":                              Operate{Effect: Write, Takes: "service/*Input"},
			"service/*.*.{WaitUntil*,*Request,*Pages,*PagesWithContext,Validate,Set*}": Undescribed{},
			"service/*.*.*": Operate{Takes: "service/*Input"},

			"aws.{String,Int,Int64,Bool}": Pointer{},
			"aws/awserr.*.StatusCode":     Status{},
			"aws/awserr.*.Code":           StatusName{},
			"aws/request.IsErrorThrottle": Is("429 502 503 504"),
		},
	}
}

// azure has no Hangs: a download's context is meant to span it.
func azure() *Library {
	return &Library{
		Name:  "Azure SDK",
		Paths: []string{"github.com/Azure/azure-sdk-for-go"},
		Service: &Service{
			Wire: REST,
			Set: Knobs{
				RetryOn: Text(network + " 408 429 " + serverErrors), Wait: 800 * millisecond, Factor: Const(2), Ceiling: 60 * second, Jitter: Const(0.3),
			},
			Errors: []Error{{Type: "sdk/azcore/internal/exported.ResponseError", Status: "StatusCode", Response: "RawResponse"}},
		},
		Calls: Calls{
			"sdk/*.New*Client*":                                    Connect{Builtin: Const(4), Limit: Retries{Or{Field{last, "ClientOptions.Retry.MaxRetries"}}}},
			"sdk/*Client{,Factory}.New*Client":                     Lend{},
			"sdk/*Client.{EnqueueMessage,SendMessage,AppendBlock}": Operate{Effect: Write, Takes: "sdk/*Options"},
			"sdk/*Client.*":                                        Operate{Takes: "sdk/*Options"},
		},
	}
}

// stripe tries again only when no reply comes: an error from the API is final, whatever its status.
func stripe() *Library {
	const params = "*Params"
	const reads = "*.{Get,GetByID,Retrieve*,Find,PDF,Preview*,CreatePreview,Del,Delete,DeleteDiscount} " +
		"{subscription,subscription.Client,v1SubscriptionService}.Cancel {source,source.Client,v1SourceService}.Detach"
	write := func(autoKey Value) Operate {
		return Operate{Effect: Write, Takes: params, Set: Knobs{AutoKey: autoKey}}
	}
	return &Library{
		Name:   "stripe-go",
		Paths:  []string{"github.com/stripe/stripe-go"},
		Policy: "Params",
		Fields: map[Knob]string{Key: "IdempotencyKey"},
		Service: &Service{
			Wire: REST, Key: "Idempotency-Key", Shared: "SetBackend",
			Set: Knobs{Context: Field{last, "Params.Context"}, RetryOn: Text(network), Wait: 500 * millisecond, Factor: Const(2), Ceiling: 5 * second, Shortens: on},
			Errors: []Error{{Type: "Error", Status: "HTTPStatusCode", Names: map[string]map[int]string{
				"Code": {404: "resource_missing", 409: "idempotency_key_in_use", 429: "rate_limit", 500: "", 502: "", 503: "", 504: ""},
				"Type": {400: "invalid_request_error", 404: "invalid_request_error", 429: "invalid_request_error", 500: "api_error", 502: "api_error", 503: "api_error", 504: "api_error"},
			}}},
		},
		Calls: Calls{
			"NewClient":             Connect{Builtin: Const(3), Options: options},
			"client.New":            Connect{Builtin: Const(3), Limit: Arg(1)},
			"SetBackend":            Connect{Builtin: Const(3)},
			"NewBackendsWithConfig": Connect{Limit: Retries{Field{Arg(0), "MaxNetworkRetries"}}},
			"WithBackends":          Make{"option", Knobs{Limit: Arg(0)}},

			reads:              Operate{Effect: Read, Takes: params},
			"v?*.*":            write(on),
			"*.*":              write(last), // these send no key if they are given no params
			"*.{List*,Search}": Undescribed{},

			"Params.SetIdempotencyKey":           Set{Key: Arg(1)},
			"NewIdempotencyKey":                  Random{},
			"String Int64 Float64 Bool":          Pointer{},
			"Params.* *.AddMetadata *.AddExpand": Inert{},
		},
		Remedies: []Remedy{{Rule: "keyinloop", Title: sendKey, At: "*.*", Edit: SetKey("$1.SetIdempotencyKey($key)")}},
	}
}

func openAI() *Library { return stainless("openai-go", "github.com/openai/openai-go") }

func anthropic() *Library {
	return stainless("anthropic-sdk-go", "github.com/anthropics/anthropic-sdk-go")
}

// stainless describes the SDKs of that generator. To ask a model twice costs more, and changes nothing.
func stainless(name, path string) *Library {
	return &Library{
		Name:  name,
		Paths: []string{path},
		Service: &Service{
			Wire: REST,
			Set: Knobs{
				Options: options, RetryOn: Text(network + " 408 409 429 " + serverErrors),
				Wait: 500 * millisecond, Factor: Const(2), Ceiling: 8 * second, Shortens: Always,
			},
			Errors: []Error{{Type: "internal/apierror.Error", Status: "StatusCode", Response: "Response"}},
		},
		Calls: Calls{
			"NewClient":                 Connect{Builtin: Const(3), Options: options},
			"option.WithMaxRetries":     Make{"option", Knobs{Limit: Retries{Arg(0)}}},
			"option.WithRequestTimeout": Make{"option", Knobs{AttemptLimit: Arg(0)}},
			"option.WithHeader{,Add}":   Make{"option", Knobs{Extras: Entry{Arg(0), Arg(1)}}},
			"option.WithMiddleware":     Make{"option", Knobs{Extras: on}},
			"option.With*":              Option{},

			"*{Batch,File,Job,Upload,VectorStore,Assistant,Thread,Run}Service.New": Operate{Effect: Write},
			"*Service.{Get,List}":              Operate{Effect: Read},
			"*Service.*":                       Operate{Takes: "*.RequestOption"},
			"*Service.*{Streaming,AutoPaging}": Undescribed{},
		},
	}
}

// github's errors for a rate limit are among those of which nothing is known.
func github() *Library {
	const response = "github.Response"
	return &Library{
		Name:    "go-github",
		Paths:   []string{"github.com/google/go-github"},
		Service: &Service{Wire: REST, Throttles: "403", Hangs: true, Reply: response + ".Response", Errors: []Error{{Type: "github.ErrorResponse", Response: "Response"}}},
		Calls: Calls{
			"github.NewClient":            Connect{Client: Arg(0)},
			"github.Client.WithAuthToken": Inert{},
			"github.AcceptedError":        NothingYet{},

			"github.*Service.{Create*,Dispatch}": Operate{Effect: Write, Takes: response},
			// The server refuses or ignores a second one of these, by its name or its content.
			"github.*Service.Create{OrUpdate*,File,Ref,Tag,Blob,Tree,Commit,Label,Release,Fork,Status,*Token,*Reaction}": Operate{Takes: response},
			"github.{PullRequests,Repositories}Service.Create":                                                           Operate{Takes: response},
			"github.*Service.{Get*,List*}":                                                                               Operate{Effect: Read, Takes: response},
			"github.*Service.*":                                                                                          Operate{Takes: response},
		},
	}
}
