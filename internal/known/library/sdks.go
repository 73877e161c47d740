package library

// azure gets no notimeout, since the context of a download is meant to span all of it.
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
			Wire: REST, Key: "Idempotency-Key",
			Set: Knobs{Context: Field{last, "Params.Context"}, RetryOn: Text(network), Wait: 500 * millisecond, Factor: Const(2), Ceiling: 5 * second, Shortens: on},
			Errors: []Error{{Type: "Error", Status: "HTTPStatusCode", Names: map[string]map[int]string{
				"Code": {404: "resource_missing", 409: "idempotency_key_in_use", 429: "rate_limit", 500: "", 502: "", 503: "", 504: ""},
				"Type": {400: "invalid_request_error", 404: "invalid_request_error", 429: "invalid_request_error", 500: "api_error", 502: "api_error", 503: "api_error", 504: "api_error"},
			}}},
		},
		Calls: Calls{
			"NewClient":             Connect{Builtin: Const(3), Options: options},
			"client.New":            Connect{Builtin: Const(3), Limit: Arg(1)},
			"NewBackendsWithConfig": Connect{Limit: Retries{Field{Arg(0), "MaxNetworkRetries"}}},
			"WithBackends":          option(Knobs{Limit: Arg(0)}),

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

// stainless describes the SDKs that the generator of that name writes. A request to a model
// is no write: to send it twice costs more, but changes nothing on the server.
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
			"option.WithMaxRetries":     option(Knobs{Limit: Retries{Arg(0)}}),
			"option.WithRequestTimeout": option(Knobs{AttemptLimit: Arg(0)}),
			"option.WithMiddleware":     option(Knobs{Extras: on}),
			"option.With*":              Option{},

			"*{Batch,File,Job,Upload,VectorStore,Assistant,Thread,ThreadMessage,ConversationItem,Run}Service.New *FileService.Upload": Operate{Effect: Write},

			"*Service.{Get,List}":              Operate{Effect: Read},
			"*Service.*":                       Operate{Takes: "*.RequestOption"},
			"*Service.*{Streaming,AutoPaging}": Undescribed{},
		},
	}
}
