package library

import (
	"net/http"
	"strings"
)

// fasthttp leaves out the client's own attempts after a broken connection, which net/http has too.
func fasthttp() *Library {
	calls := Calls{
		"Acquire{Request,Response}":                                                            Return{Empty{}},
		"Request.SetRequestURI{,Bytes} Request.SetURI":                                         Set{URL: Arg(1)},
		"Request.{SetBody,SetBodyRaw,SetBodyString,AppendBody,AppendBodyString,SetBodyStream}": Set{Body: Arg(1)},
		"Request.SetTimeout":                                                                   Set{AttemptLimit: Arg(1)},
		"RequestHeader.SetMethod{,Bytes}":                                                      Put{Name: Text(":method"), Value: Arg(1)},
		"RequestHeader.SetRequestURI{,Bytes}":                                                  Put{Name: Text(":path"), Value: Arg(1)},
		"RequestHeader.{Set,Add}{,BytesK,BytesV,BytesKV} RequestHeader.SetCanonical":           Put{Name: Arg(1), Value: Arg(2)},

		"Response.StatusCode":         Reply("StatusCode"),
		"ResponseHeader.Peek{,Bytes}": ReplyHeader{},
		"Response.Body*":              Content{},
		"Release{Request,Response} {Request,Response}.Reset* {Request,RequestHeader,header}.Set*": Inert{},
	}
	// The functions of the package take the arguments of a client's methods.
	for first, owner := range []string{"", "{Client,HostClient}."} {
		arg := func(i int) Arg { return Arg(first + i) }
		limit := func(own ...Value) Value {
			if owner != "" {
				own = append(own, Field{receiver, "ReadTimeout"}, Field{receiver, "Transport"})
			}
			return Or(own)
		}
		do := func(timeout Value) Exchange {
			req := arg(0)
			return Exchange{arg(1), Knobs{
				Method: Field{req, "Header.:method"}, URL: Or{Field{req, string(URL)}, Field{req, "Header.:path"}},
				Header: Field{req, "Header"}, Body: Field{req, string(Body)}, Rewinds: on,
				Client: Empty{}, Timeout: limit(timeout, Field{req, string(AttemptLimit)}),
			}}
		}
		calls[owner+"Do{,Redirects}"], calls[owner+"Do{Timeout,Deadline}"] = do(off), do(arg(2))
		calls[owner+"Get"] = Exchange{Set: Knobs{URL: arg(1), Client: Empty{}, Timeout: limit()}}
		calls[owner+"Get{Timeout,Deadline}"] = Exchange{Set: Knobs{URL: arg(1), Client: Empty{}, Timeout: arg(2)}}
		calls[owner+"Post"] = Exchange{Set: Knobs{Method: Text(http.MethodPost), URL: arg(1), Body: arg(2), Rewinds: on, Client: Empty{}, Timeout: limit()}}
	}
	return &Library{
		Name:    "fasthttp",
		Paths:   []string{"github.com/valyala/fasthttp"},
		Fields:  map[Knob]string{Response: "received"},
		Service: &Service{Errors: []Error{{On: "timeout", Is: "ErrTimeout", Type: "timeoutError", Methods: "Timeout"}, {On: "reset", Is: "ErrConnectionClosed"}}},
		Calls:   calls,
	}
}

func oauth2() *Library {
	return &Library{
		Name:    "oauth2",
		Paths:   []string{"golang.org/x/oauth2"},
		Policy:  "Transport",
		Fields:  map[Knob]string{Base: "Base"},
		Service: &Service{Wire: REST, Hangs: true, Errors: []Error{{Type: "RetrieveError", Response: "Response"}}},
		Calls: Calls{
			"Config.{Exchange,PasswordCredentialsToken,DeviceAuth} clientcredentials.Config.Token": Operate{Effect: Read, Set: Knobs{Client: Or{Held(1), Empty{}}}},

			"NewClient google.DefaultClient":                                  Authorize{Context: 0, Transport: "Transport"},
			"Config.Client clientcredentials.Config.Client jwt.Config.Client": Authorize{Context: 1, Transport: "Transport"},
			"Transport.RoundTrip":                                             Forward{Knobs{Parent: receiver, Request: Arg(1)}},
		},
	}
}

func otelhttp() *Library {
	send := func(method Text, body Value) Exchange {
		return Exchange{Set: Knobs{Client: Empty{}, Context: Arg(0), Method: method, URL: Arg(1), Body: body}}
	}
	return &Library{
		Name:   "otelhttp",
		Paths:  []string{"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"},
		Policy: "Transport",
		Calls: Calls{
			"DefaultClient": BareClient{},
			"Get":           send(http.MethodGet, off), "Head": send(http.MethodHead, off), "Post PostForm": send(http.MethodPost, last),
			"NewTransport":        Make{"Transport", Knobs{Base: Arg(0)}},
			"Transport.RoundTrip": Forward{Knobs{Parent: receiver, Request: Arg(1)}},
		},
	}
}

// req never sends half a body: it refuses to retry one that it cannot replay.
func req() *Library {
	const both = "{Client.SetCommon,Request.Set}"
	calls := Calls{
		"C NewClient": Make{"Client", Knobs{
			Client: Empty{}, Timeout: 120 * second, Header: Empty{}, Query: Empty{}, Form: Empty{}, Rewinds: on,
			Repeat: OnFailure, Free: Const(1), Endless: on, Wait: 100 * millisecond,
		}},
		"Client.Clone":                      Clone{},
		"Client.SetTimeout":                 Set{Timeout: Arg(1)},
		"Client.SetBaseURL":                 Set{BaseURL: Arg(1)},
		"Client.OnBeforeRequest":            Add{Before: Arg(1)},
		"Client.OnAfterResponse":            Add{After: Arg(1)},
		"Client.{R,NewRequest}":             Make{"Request", Knobs{Parent: receiver, Header: Empty{}, Query: Empty{}, Form: Empty{}}},
		"Request.SetContext":                Set{Context: Arg(1)},
		"Request.SetBody*":                  Set{Body: Arg(1)},
		"Request.Set{,Success,Error}Result": Add{Results: Arg(1)},
		"Request.Send":                      Send{"Response", Knobs{Parent: receiver, Method: Arg(1), URL: Arg(2)}},

		both + "RetryCount":           Set{Limit: Arg(1)},
		both + "RetryFixedInterval":   Set{Wait: Arg(1)},
		both + "RetryBackoffInterval": Set{Wait: Arg(1), Ceiling: Arg(2), Factor: Const(2), Shortens: Always},
		both + "RetryInterval":        Set{Pacer: Arg(1)},
		both + "Header":               Put{Header, Arg(1), Arg(2)},
		both + "Headers":              PutAll(Header),
		both + "{Query,Path}Param":    Put{Query, Arg(1), Arg(2)},
		both + "{Query,Path}Params":   PutAll(Query),
		both + "FormData":             PutAll(Form),

		"Client.{Set,Add}CommonRetryCondition Request.{Set,Add}RetryCondition": Add{RetryIf: Arg(1)},

		"Response.GetStatusCode":     Reply("StatusCode"),
		"Response.GetHeader":         ReplyHeader{},
		"Response.IsSuccess{,State}": Judge{Statuses: []Span{{200, 299}}},
		"Response.IsError{,State}":   Judge{Statuses: []Span{{400, 999}}},
		"Response.*":                 Content{},
		"Client.* Request.*":         Inert{},
	}
	for _, name := range []string{"Get", "Head", "Options", "Post", "Put", "Patch", "Delete"} {
		calls["Request."+name] = Send{"Response", Knobs{Parent: receiver, Method: Text(strings.ToUpper(name)), URL: Arg(1)}}
	}
	return &Library{
		Name:     "imroc/req",
		Paths:    []string{"github.com/imroc/req"},
		Policy:   "Client",
		Backstop: true,
		Fields:   map[Knob]string{Response: "Response"},
		Calls:    calls,
	}
}
