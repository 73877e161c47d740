package known

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// An adapter is the Go code behind a row of the library table. The table has words for what several
// libraries do. What only one does is a function here, so that the table's language stays small.
// Any field may be nil.
type adapter struct {
	// calls stand in for functions of the library, and come before the row's. A key is a list of names, as in a row.
	calls libraryFuncs
	// setters lists those of the calls that change a client, so that the functions which use them are looked for.
	setters string
	// variable returns what a package variable of the library holds, or nil.
	variable func(w *World, name string) *value

	// connect sets further knobs of a new client of a service.
	connect func(c libraryCall, client *value)
	// prepare changes the knobs that govern one request or operation, just before it runs.
	prepare func(c libraryCall, policy *value)
	// effect returns what it does to repeat an operation of a service, given what the row says.
	effect func(c libraryCall, policy *value, said lib.Effect) lib.Effect
	// describe amends what is known of an operation of a service, and of its request.
	describe func(c libraryCall, policy *value, op *Op)
	// operate runs an operation of a service, in place of all that is usually done.
	operate func(c libraryCall, policy *value) []*state
	// errors returns the errors of an operation, in place of the row's.
	errors func(c libraryCall) []lib.Error

	index lib.Index[libraryFunc] // of calls
}

// libraryFuncs gives the models of a library's functions, by lists of their names.
type libraryFuncs map[string]libraryFunc

// adapters returns the function that makes the adapter of each row that has one, by the row's name.
func adapters() map[string]func() adapter {
	return map[string]func() adapter{
		"cenkalti/backoff":    cenkaltiAdapter,
		"lestrrat-go/backoff": lestrratAdapter,
		"Kubernetes wait":     kubernetesWaitAdapter,
		"failsafe-go":         failsafeAdapter,
		"retrykit":            retrykitAdapter,

		"resty":                 resty2Adapter,
		"resty v3":              resty3Adapter,
		"imroc/req":             reqAdapter,
		"gorequest":             gorequestAdapter,
		"carlmjohnson/requests": requestsAdapter,
		"fasthttp":              fasthttpAdapter,
		"oauth2":                oauth2Adapter,
		"otelhttp":              otelhttpAdapter,

		"gRPC":       grpcAdapter,
		"gax":        gaxAdapter,
		"connect-go": connectAdapter,

		"database/sql": sqlAdapter,
		"pgx":          pgxAdapter,
		"gorm":         gormAdapter,
		"go-redis":     redisAdapter,
		"redigo":       redigoAdapter,

		"AWS SDK v2":       aws2Adapter,
		"AWS SDK v1":       aws1Adapter,
		"Azure SDK":        azureAdapter,
		"stripe-go":        stripeAdapter,
		"openai-go":        stainlessAdapter,
		"anthropic-sdk-go": stainlessAdapter,
		"go-github":        githubAdapter,
		"client-go":        kubernetesAdapter,

		"kafka-go": kafkaGoAdapter,
		"franz-go": franzAdapter,
		"NATS":     natsAdapter,

		"Temporal":                temporalAdapter,
		"controller-runtime":      kubernetesAdapter,
		"Terraform":               terraformAdapter,
		"go-kit":                  goKitAdapter,
		"asynq":                   asynqAdapter,
		"OpenTelemetry Collector": collectorAdapter,
		"id generators":           idAdapter,
	}
}

// adapterOf returns the adapter of a library. One that has none gets an empty adapter.
func (w *World) adapterOf(row lib.Package) *adapter {
	a := w.adapters[row.Library]
	if a == nil {
		a = new(adapter)
		if newAdapter := adapters()[row.Name]; newAdapter != nil {
			*a = newAdapter()
		}
		a.index = lib.NewIndex(a.calls)
		w.adapters[row.Library] = a
	}
	return a
}

func (c libraryCall) adapter() *adapter { return c.adapterOf(c.row) }

// prepare lets the library's adapter change the knobs of a request or an operation that is about to run.
func (c libraryCall) prepare(policy *value) {
	if adapt := c.adapter().prepare; adapt != nil {
		adapt(c, policy)
	}
}

// libraryVariable returns what a package variable of a known library holds, or nil if that is not known.
func (w *World) libraryVariable(name string) *value {
	row, member, known := knownPackage(name)
	if !known {
		return nil
	}
	if adapt := w.adapterOf(row).variable; adapt != nil {
		return adapt(w, name)
	}
	// The engine knows the variables that are declared as errors, but not those of an error's own type.
	isTypedError := func(e lib.Error) bool { return e.Is == member && e.Type != "" }
	if row.Service != nil && slices.ContainsFunc(row.Service.Errors, isTypedError) {
		return engine.Sentinel(name)
	}
	return nil
}

// makesOption returns the model of a function that returns an option which sets a knob to the function's last argument.
func makesOption(k lib.Knob) libraryFunc {
	return computes(func(c libraryCall) *value { return c.newOption(k, c.arg(-1)) })
}

// turnsOn returns the model of a function that returns an option which turns a knob on.
func turnsOn(k lib.Knob) libraryFunc {
	return computes(func(c libraryCall) *value { return c.newOption(k, engine.True) })
}

// fieldsOf returns a pointer to a new struct of a type, with some fields set. Their names are bare.
func (c call) fieldsOf(typ string, fields ...engine.Field) *value {
	for i, f := range fields {
		fields[i].Name = strings.TrimPrefix(typ, "*") + "." + f.Name
	}
	return c.Alloc(c.State, c.Site, "", engine.RecordOf(nil, fields...))
}
