package library

import (
	"strings"
)

// fasthttp leaves out the client's own attempts at a read, which net/http has too. Its adapter sends the requests.
func fasthttp() *Library {
	return &Library{
		Name:    "fasthttp",
		Paths:   []string{"github.com/valyala/fasthttp"},
		Rules:   "nokey",
		Fields:  map[Knob]string{Response: "received"},
		Service: &Service{Errors: []Error{{On: "timeout", Is: "ErrTimeout", Type: "timeoutError", Methods: "Timeout"}, {On: "reset", Is: "ErrConnectionClosed"}}},
		Calls: Calls{
			"Acquire{Request,Response}":                                       Return{Empty{}},
			"Request.SetRequestURI{,Bytes} Request.SetURI":                    Set{URL: Arg(1)},
			"Request.SetBody{,Raw,String,Stream} Request.AppendBody{,String}": Set{Body: Arg(1)},
			"Request.SetTimeout":                                              Set{AttemptLimit: Arg(1)},

			"RequestHeader.SetMethod{,Bytes}":                                            Put{Name: Text(":method"), Value: Arg(1)},
			"RequestHeader.SetRequestURI{,Bytes}":                                        Put{Name: Text(":path"), Value: Arg(1)},
			"RequestHeader.{Set,Add}{,BytesK,BytesV,BytesKV} RequestHeader.SetCanonical": Put{Name: Arg(1), Value: Arg(2)},

			"Response{,Header}.StatusCode": Reply("StatusCode"),
			"ResponseHeader.Peek{,Bytes}":  ReplyHeader{},
			"Response.Body*":               Content{},

			"Release{Request,Response} {Request,Response}.Reset* {Request,RequestHeader,header}.Set*": Inert{},
		},
	}
}

// oauth2 leaves to its adapter the clients that it makes, and the client that it takes from a context.
func oauth2() *Library {
	return &Library{
		Name:    "oauth2",
		Paths:   []string{"golang.org/x/oauth2"},
		Policy:  "Transport",
		Fields:  map[Knob]string{Base: "Base"},
		Service: &Service{Wire: REST, Hangs: true, Errors: []Error{{Type: "RetrieveError", Response: "Response"}}},
		Calls: Calls{
			"Config.{Exchange,PasswordCredentialsToken,DeviceAuth} clientcredentials.Config.Token": Operate{Effect: Read},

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

// req refuses to retry a body that it cannot replay, so its own attempts never send half of one.
func req() *Library {
	const both = "{Client.SetCommon,Request.Set}"
	calls := Calls{
		"C NewClient DefaultClient": Make{"Client", Knobs{
			Client: Empty{}, Timeout: 120 * second, Header: Empty{}, Query: Empty{}, Form: Empty{}, Rewinds: on,
			Repeat: OnFailure, Free: Const(1), Endless: on, Wait: 100 * millisecond,
		}},
		"Client.Clone":                      Clone{},
		"Client.SetTimeout":                 Set{Timeout: Arg(1)},
		"Client.SetBaseURL":                 Set{BaseURL: Arg(1)},
		"Client.OnBeforeRequest":            Add{Before: Arg(1)},
		"Client.OnAfterResponse":            Add{After: Arg(1)},
		"Client.{R,NewRequest}":             Make{"Request", Knobs{Parent: receiver, Header: Empty{}, Query: Empty{}, Form: Empty{}}},
		"Request.SetURL":                    Set{URL: Arg(1)},
		"Request.SetContext":                Set{Context: Arg(1)},
		"Request.SetBody*":                  Set{Body: Arg(1)},
		"Request.Set{,Success,Error}Result": Add{Results: Arg(1)},
		"Request.Send":                      Send{"Response", Knobs{Parent: receiver, Method: Arg(1), URL: Arg(2)}},

		both + "RetryCount":           Set{Limit: Arg(1)},
		both + "RetryCondition":       Set{RetryIf: Arg(1)},
		both + "RetryFixedInterval":   Set{Wait: Arg(1), Ceiling: off, Factor: off, Shortens: off, Pacer: off},
		both + "RetryBackoffInterval": Set{Wait: Arg(1), Ceiling: Arg(2), Factor: Const(2), Shortens: Always, Pacer: off},
		both + "RetryInterval":        Set{Pacer: Arg(1)},

		"Client.AddCommonRetryCondition Request.AddRetryCondition": Add{RetryIf: Arg(1)},

		both + "Header{,NonCanonical}":                 Put{Header, Arg(1), Arg(2)},
		both + "Headers{,NonCanonical}":                PutAll(Header),
		both + "{Query,Path}Param":                     Put{Query, Arg(1), Arg(2)},
		both + "{Query,Path}Params{,AnyType}":          PutAll(Query),
		both + "QueryString":                           Put{Query, Text("query"), Arg(1)},
		both + "FormData{,AnyType,FromValues}":         PutAll(Form),
		"Request.SetOrderedFormData":                   Put{Form, Unknown{}, Arg(1)},
		"{Client.AddCommon,Request.Add}QueryParam{,s}": Put{Query, Arg(1), Arg(2)},

		"Response.GetStatusCode":     Reply("StatusCode"),
		"Response.GetHeader":         ReplyHeader{},
		"Response.IsSuccess{,State}": Judge{Statuses: []Span{{200, 299}}},
		"Response.IsError{,State}":   Judge{Statuses: []Span{{400, 999}}},
		"Response.*":                 Content{},
		"Client.* Request.*":         Inert{},
	}
	for _, verb := range verbs {
		calls["Request."+verb] = Send{"Response", Knobs{Parent: receiver, Method: Text(strings.ToUpper(verb)), URL: Arg(1)}}
	}
	return &Library{
		Name:     "imroc/req",
		Paths:    []string{"github.com/imroc/req"},
		Policy:   "Client",
		Backstop: true,
		Fields:   map[Knob]string{Response: "Response", Failure: "Err"},
		Calls:    calls,
	}
}

// verbs are the names that clients give to the methods which stand for those of HTTP.
var verbs = []string{"Get", "Head", "Options", "Post", "Put", "Patch", "Delete"}

// gorequest has one object for the client and the request. Its adapter has Retry and the End methods.
func gorequest() *Library {
	request := func(method, url Value) Set {
		return Set{Method: method, URL: url, Header: Empty{}, Query: Empty{}, Form: Empty{}}
	}
	calls := Calls{
		"New":                     Make{"SuperAgent", Knobs{Client: Empty{}, Header: Empty{}, Query: Empty{}, Form: Empty{}}},
		"SuperAgent.Clone":        Clone{},
		"SuperAgent.CustomMethod": request(Arg(1), Arg(2)),
		"SuperAgent.Timeout":      Set{AttemptLimit: Arg(1)},
		"SuperAgent.Param":        Put{Query, Arg(1), Arg(2)},
		"SuperAgent.Query":        Put{Query, Unknown{}, Arg(1)},
		"SuperAgent.Send*":        Put{Form, Unknown{}, Arg(1)},
		"SuperAgent.*":            Inert{},

		"SuperAgent.{Set,AppendHeader}": Put{Header, Arg(1), Arg(2)},
	}
	for _, verb := range verbs {
		calls["SuperAgent."+verb] = request(Text(strings.ToUpper(verb)), Arg(1))
	}
	return &Library{
		Name:   "gorequest",
		Paths:  []string{"github.com/parnurzeal/gorequest"},
		Policy: "SuperAgent",
		Fields: map[Knob]string{Client: "Client"},
		Calls:  calls,
	}
}

func sling() *Library {
	return &Library{Name: "sling", Paths: []string{"github.com/dghubble/sling"}, Source: true, Senders: "Sling.{Receive,ReceiveSuccess,Do}"}
}

func requests() *Library {
	return &Library{Name: "carlmjohnson/requests", Paths: []string{"github.com/carlmjohnson/requests"}, Source: true, Senders: "Builder.{Fetch,Do} do"}
}
