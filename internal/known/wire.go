package known

import (
	"net/http"
	"slices"
	"strings"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// Declined is an error from a server that the transport does not list: a deadlock, a quota, a name that is taken.
// Nothing is known of it, so it keeps in sight the retries that test for such errors alone.
var Declined = Outcome{Class: NotSent, Label: "other"}

// Socket is the transport of database drivers and message brokers.
var Socket = &Transport{
	Name:      "socket",
	Successes: []Outcome{Done},
	Failures:  []Outcome{Refused, Reset, TimedOut, Declined},
	Probes:    []Outcome{Reset, Declined, Refused, TimedOut},
}

// inbox is Socket for an operation that waits for a message.
var inbox = &Transport{Name: "socket", Successes: []Outcome{Done}, Failures: []Outcome{Refused, Reset}, Probes: []Outcome{Reset, Refused}}

// REST is HTTP through an SDK, which reads the reply and makes an error of a bad status.
var REST = &Transport{
	Name:      "REST",
	Successes: []Outcome{OK},
	Failures:  slices.Concat([]Outcome{Refused, Reset, TimedOut}, statuses(400, 401, 403, 404, 408, 409, 422, 429, 500, 502, 503, 504), []Outcome{Declined}),
	Probes:    slices.Concat([]Outcome{Reset, Declined}, statuses(429, 409, 503, 500, 404, 401, 403), []Outcome{Refused, TimedOut}),
}

// The codes of gRPC that mean something beyond their class. A connection that is lost gives Unavailable too.
var (
	deadlineExceeded  = Outcome{Class: PerhapsApplied, Label: "DeadlineExceeded", Status: 4}
	notFound          = Outcome{Class: Permanent, Label: "NotFound", Status: 5}
	resourceExhausted = Outcome{Class: Throttled, Label: "ResourceExhausted", Status: 8}
	aborted           = Outcome{Class: NotSent, Label: "Aborted", Status: 10}
	unavailable       = Outcome{Class: PerhapsApplied, Label: "Unavailable", Status: 14}
	unauthenticated   = Outcome{Class: Permanent, Label: "Unauthenticated", Status: 16}
)

var grpcCodes = []Outcome{
	unavailable, deadlineExceeded, resourceExhausted, aborted,
	{Class: PerhapsApplied, Label: "Internal", Status: 13},
	{Class: PerhapsApplied, Label: "Unknown", Status: 2},
	{Class: Permanent, Label: "InvalidArgument", Status: 3},
	notFound,
	{Class: Permanent, Label: "AlreadyExists", Status: 6},
	{Class: Permanent, Label: "PermissionDenied", Status: 7},
	{Class: Permanent, Label: "FailedPrecondition", Status: 9},
	{Class: Permanent, Label: "OutOfRange", Status: 11},
	{Class: Permanent, Label: "Unimplemented", Status: 12},
	unauthenticated,
}

// GRPC is the transport of unary gRPC calls.
var GRPC = &Transport{Name: "gRPC", Successes: []Outcome{Done}, Failures: grpcCodes, Probes: grpcCodes}

var wires = [...]*Transport{lib.Socket: Socket, lib.REST: REST, lib.GRPC: GRPC}

// Absent reports whether the outcome says that what was asked for is not there.
func (o Outcome) Absent() bool { return o.Status == http.StatusNotFound || o == notFound }

// Unauthorized reports whether it asks for new credentials.
func (o Outcome) Unauthorized() bool {
	return o.Status == http.StatusUnauthorized || o == unauthenticated
}

// Slow reports whether the attempt has run out of time.
func (o Outcome) Slow() bool { return o == TimedOut || o == deadlineExceeded }

// among reports whether a list of labels has the outcome's. They may be in the case of a service config: "NOT_FOUND".
func (o Outcome) among(labels string) bool {
	return slices.ContainsFunc(strings.Fields(labels), func(label string) bool {
		return label == "*" || strings.EqualFold(strings.ReplaceAll(label, "_", ""), o.Label)
	})
}
