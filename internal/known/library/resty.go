package library

import "net/http"

func resty() *Library {
	const sends = "Request.Get Request.Head Request.Options Request.Post Request.Put Request.Patch Request.Delete Request.Execute"
	client := func(httpClient Value) Make {
		return Make{"Client", Knobs{
			Client: httpClient, Header: Empty{}, Query: Empty{}, Form: Empty{},
			Repeat: OnFailure, Free: Const(1), Wait: 100 * millisecond, Factor: Const(2), Ceiling: 2 * second, Shortens: on,
		}}
	}
	send := func(method string) Send {
		return Send{"Response", Knobs{Parent: receiver, Method: Text(method), URL: Arg(1)}}
	}
	return &Library{
		Name:   "resty",
		Paths:  []string{"github.com/go-resty/resty"},
		Policy: "Client",
		Fields: map[Knob]string{
			Limit: "RetryCount", Wait: "RetryWaitTime", Ceiling: "RetryMaxWaitTime", RetryIf: "RetryConditions", Pacer: "RetryAfter",
			Method: "Method", BaseURL: "BaseURL", URL: "URL", Header: "Header", Query: "QueryParam", Form: "FormData", Body: "Body",
			Request: "RawRequest", Response: "RawResponse",
		},
		Calls: Calls{
			"New NewWithLocalAddr": client(Empty{}),
			"NewWithClient":        client(Arg(0)),
			"Client.Clone":         Clone{},
			"Client.GetClient":     Get(Client),
			"Client.SetTimeout":    Set{Timeout: Arg(1)},
			"Client.SetTransport":  Set{Transport: Arg(1)},

			"Client.SetRetryCount":               Set{Limit: Arg(1)},
			"Client.SetRetryWaitTime":            Set{Wait: Arg(1)},
			"Client.SetRetryMaxWaitTime":         Set{Ceiling: Arg(1)},
			"Client.SetRetryAfter":               Set{Pacer: Arg(1)},
			"Client.AddRetryAfterErrorCondition": Add{RetryIf: Func("Response.IsError")},
			"Client.OnBeforeRequest":             Add{Before: Arg(1)},
			"Client.SetPreRequestHook":           Set{Prepare: Arg(1)},

			"Client.AddRetryCondition Request.AddRetryCondition": Add{RetryIf: Arg(1)},

			"Client.R Client.NewRequest":          Make{"Request", Knobs{Parent: receiver, Header: Empty{}, Query: Empty{}, Form: Empty{}}},
			"Client.SetBaseURL Client.SetHostURL": Set{BaseURL: Arg(1)},
			"Request.SetContext":                  Set{Context: Arg(1)},
			"Request.Context":                     Get(Context),
			"Request.SetBody":                     Set{Body: Arg(1)},
			"Request.SetResult Request.SetError":  Add{Results: Arg(1)},

			"Client.SetHeader Request.SetHeader Client.SetHeaderVerbatim Request.SetHeaderVerbatim": Put{Header, Arg(1), Arg(2)},
			"Client.SetAuthToken Request.SetAuthToken Client.SetBasicAuth Request.SetBasicAuth":     Put{Header, Text("Authorization"), Arg(1)},
			"Client.SetHeaders Request.SetHeaders Request.SetHeaderMultiValues":                     PutAll(Header),

			"Client.SetQueryParam Request.SetQueryParam Request.SetPathParam Request.SetRawPathParam": Put{Query, Arg(1), Arg(2)},
			"Request.SetQueryString": Put{Query, Text("query"), Arg(1)},
			"Client.SetQueryParams Request.SetQueryParams Request.SetQueryParamsFromValues": PutAll(Query),
			"Request.SetPathParams Request.SetRawPathParams":                                PutAll(Query),
			"Request.SetFile Request.SetFileReader Request.SetMultipartField":               Put{Form, Arg(1), Arg(2)},
			"Client.SetFormData Request.SetFormData Request.SetFormDataFromValues":          PutAll(Form),
			"Request.SetFiles Request.SetMultipartFormData":                                 PutAll(Form),
			"Request.SetMultipartFields":                                                    Set{Body: Arg(1)},

			"Request.Get":     send(http.MethodGet),
			"Request.Head":    send(http.MethodHead),
			"Request.Options": send(http.MethodOptions),
			"Request.Post":    send(http.MethodPost),
			"Request.Put":     send(http.MethodPut),
			"Request.Patch":   send(http.MethodPatch),
			"Request.Delete":  send(http.MethodDelete),
			"Request.Execute": Send{"Response", Knobs{Parent: receiver, Method: Arg(1), URL: Arg(2)}},
			"Request.Send":    Send{"Response", Knobs{Parent: receiver}},

			"Response.StatusCode": Reply("StatusCode"),
			"Response.Status":     Reply("Status"),
			"Response.Header":     Reply("Header"),
			"Response.RawBody":    Reply("Body"),
			"Response.IsSuccess":  Judge{Statuses: []Span{{200, 299}}},
			"Response.IsError":    Judge{Statuses: []Span{{400, 999}}},
			"Response.*":          Content{},

			"Client.* Request.*": Inert{},
		},
		Remedies: []Remedy{
			{
				// SetTimeout would cut a download that is making progress.
				Rule: "notimeout", Title: boundClient, At: sends,
				Edit: Precede("$0.SetTransport($kit.Bounded($0.GetClient()).Transport)"),
			},
			{
				// In lower case, the header does not make net/http replay the request by itself.
				Rule: "nokey", Title: sendKey, At: sends, Edit: SetKey(`.SetHeaderVerbatim("idempotency-key", $key)`),
			},
			{
				Rule: "retry4xx", Title: stopPermanent, At: "Client.AddRetryCondition Request.AddRetryCondition",
				Edit: Guard("if $1 != nil && $kit.Hopeless($1.StatusCode()) {\n\treturn false\n}"),
			},
			{
				Rule: "retry4xx", Title: stopPermanent, At: "Client.AddRetryAfterErrorCondition",
				Edit: Replace("AddRetryCondition(func(r *$lib.Response, _ error) bool { return r.IsError() && !$kit.Hopeless(r.StatusCode()) })"),
			},
		},
	}
}
