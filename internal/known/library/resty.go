package library

import (
	"maps"
	"net/http"
	"slices"
)

func resty2() *Library {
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

			"Client.SetRetryCount":                             Set{Limit: Arg(1)},
			"Client.SetRetryWaitTime":                          Set{Wait: Arg(1)},
			"Client.SetRetryMaxWaitTime":                       Set{Ceiling: Arg(1)},
			"Client.SetRetryAfter":                             Set{Pacer: Arg(1)},
			"Client.AddRetryAfterErrorCondition":               Add{RetryIf: Func("Response.IsError")},
			"Client.OnBeforeRequest":                           Add{Before: Arg(1)},
			"Client.SetPreRequestHook":                         Set{Ready: Arg(1)},
			"Client.OnAfterResponse":                           Add{After: Arg(1)},
			"Client.SetRetryResetReaders":                      Set{RewindsUpload: Arg(1)},
			"Client.SetContentLength Request.SetContentLength": Set{Rewinds: Arg(1)},

			"Backoff": Run{0, PassNothing, Knobs{
				Options: options, Repeat: OnFailure, Limit: Const(4), Wait: 100 * millisecond, Factor: Const(2), Ceiling: 2 * second, Shortens: on,
			}},
			"Retries":         Make{"Option", Knobs{Limit: Retries{Arg(0)}}},
			"WaitTime":        Make{"Option", Knobs{Wait: Arg(0)}},
			"MaxWaitTime":     Make{"Option", Knobs{Ceiling: Arg(0)}},
			"RetryConditions": Make{"Option", Knobs{RetryIf: Arg(0)}},
			"RetryHooks":      Option{},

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
			"Request.SetFileReader Request.SetMultipartField":                               Set{Upload: last},
			"Request.SetFile": Put{Form, Arg(1), Arg(2)},
			"Client.SetFormData Request.SetFormData Request.SetFormDataFromValues": PutAll(Form),
			"Request.SetFiles Request.SetMultipartFormData":                        PutAll(Form),
			"Request.SetMultipartFields":                                           Set{Body: Arg(1)},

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
				Rule: "notimeout", Title: "Give the client a timeout", At: "New", Edit: Chain(".SetTimeout($timeout)"),
				Unless: "{Client,Request}.SetDoNotParseResponse Request.{SetOutput,SetOutputFileName,SetFile,SetFiles,SetFileReader}",
			},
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

// resty3 differs from resty2 in what it retries, and in some names. Its adapter has the defaults of what is retried.
func resty3() *Library {
	client := func(httpClient Value) Make {
		return Make{"Client", Knobs{
			Client: httpClient, Header: Empty{}, Query: Empty{}, Form: Empty{}, Rewinds: on, RewindsUpload: on,
			Repeat: OnFailure, Free: Const(1), Hints: on,
			Wait: 100 * millisecond, Factor: Const(2), Ceiling: 2 * second, Shortens: on,
		}}
	}
	l := resty2()
	l.Name, l.Paths = "resty v3", []string{"resty.dev"}
	l.Fields = map[Knob]string{Method: "Method", URL: "URL", Header: "Header", Body: "Body", Request: "RawRequest", Response: "RawResponse"}
	l.Remedies = slices.DeleteFunc(l.Remedies, func(r Remedy) bool { return r.Rule != "nokey" })
	changed := Calls{
		"New NewWith{TransportSettings,Dialer,LocalAddr,DialerAndTransportSettings}": client(Empty{}),
		"NewWithClient":                     client(Arg(0)),
		"Client.Client":                     Get(Client),
		"Client.Header":                     Get(Header),
		"Client.SetContext":                 Set{Context: Arg(1)},
		"Client.AddRequestMiddleware":       Add{Before: Arg(1)},
		"Client.AddResponseMiddleware":      Add{After: Arg(1)},
		"Request.SetMethod":                 Set{Method: Arg(1)},
		"Request.SetURL":                    Set{URL: Arg(1)},
		"Request.SetResultError":            Add{Results: Arg(1)},
		"Request.WithContext Request.Clone": Clone{Set{Context: Arg(1)}},
		"Request.SetContentLength":          Inert{},

		"{Client,Request}.SetTimeout":                         Set{AttemptLimit: Arg(1)},
		"{Client,Request}.SetRetryCount":                      Set{Limit: Arg(1)},
		"{Client,Request}.SetRetryWaitTime":                   Set{Wait: Arg(1)},
		"{Client,Request}.SetRetryMaxWaitTime":                Set{Ceiling: Arg(1)},
		"{Client,Request}.SetRetryDelayStrategy":              Set{Pacer: Arg(1)},
		"{Client,Request}.AddRetryConditions":                 Add{RetryIf: Each(1)},
		"Request.SetRetryConditions":                          Set{RetryIf: Arg(1)},
		"{Client,Request}.SetHeader{,Verbatim}Any":            Put{Header, Arg(1), Arg(2)},
		"{Client,Request}.Set{Query,Path,PathRaw}Param{,Any}": Put{Query, Arg(1), Arg(2)},
		"RetryConstantDelayStrategy":                          Return{Arg(0)},

		"temporary":                           Is("timeout"),
		"RetryConditionStatusZero":            Is(network),
		"RetryConditionStatusTooManyRequests": Judge{Statuses: []Span{{429, 429}}},
		"RetryConditionStatus5XX":             Judge{Statuses: []Span{{500, 500}, {502, 999}}},
		"Response.IsStatusSuccess":            Judge{Statuses: []Span{{200, 299}}},
		"Response.IsStatusFailure":            Judge{Statuses: []Span{{400, 999}}},
	}
	l.Calls = NewIndex(l.Calls).values
	maps.Copy(l.Calls, NewIndex(changed).values)
	return l
}
