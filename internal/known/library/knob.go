package library

import (
	"math"
	"time"
)

// A Knob is one setting of an object of a library: a policy, a client or a request.
// Its zero value leaves it unset.
type Knob string

// The knobs that bring in those of other objects.
const (
	Parent  Knob = "parent"  // whose knobs apply where this object leaves them unset
	Options Knob = "options" // whose knobs overrule those that this object is made with
)

// The knobs that tell when an operation is tried again.
const (
	Repeat  Knob = "repeat"   // OnFailure, UntilDone or Polling; unset for one attempt
	RetryIf Knob = "retry if" // tests of (result, error), and errors to match; unset for any error
	AbortIf Knob = "abort if" // the same, and they overrule RetryIf
	Unkeyed Knob = "unkeyed"  // takes the place of RetryIf for a POST or PATCH with no key
	RetryOn Knob = "retry on" // the labels of the failures that are retried, in place of those three
	Limit   Knob = "limit"    // on the attempts
	Free    Knob = "free"     // how many attempts Limit does not count
	Endless Knob = "endless"  // whether a limit below one attempt is no limit
	Elapsed Knob = "elapsed"  // the time after which no attempt begins
	Exhaust Knob = "exhaust"  // whether giving up returns an error in place of the last results

	// Builtin is how many attempts an SDK makes of its own accord, unless Limit is set. They count
	// towards a retry around them, and are not judged. If Limit is an object, that one's Limit holds.
	Builtin Knob = "builtin"
	// Cautious says that a POST or a PATCH is sent once, unless Bold is set.
	Cautious Knob = "cautious"
	Bold     Knob = "bold"

	Context      Knob = "context"
	Deadline     Knob = "deadline"      // the time after which Context ends
	AttemptLimit Knob = "attempt limit" // the time after which one attempt ends
	Policies     Knob = "policies"      // further objects that govern each attempt, outermost first
)

// The values of Repeat.
const (
	OnFailure Const = iota + 1 // as RetryIf and AbortIf say
	UntilDone                  // while the operation returns false and no error
	Polling                    // the same, but it is taken for a poll unless a failure plainly repeats it
)

// The knobs that tell how long is waited.
const (
	Wait     Knob = "wait"     // the first
	Factor   Knob = "factor"   // by which it grows
	Ceiling  Knob = "ceiling"  // on its growth
	Ends     Knob = "ends"     // whether passing Ceiling ends the retry
	Jitter   Knob = "jitter"   // the share of the wait that may be added at random
	Scatter  Knob = "scatter"  // the time that may be added at random
	Shortens Knob = "shortens" // whether a random part is taken off, given room between Wait and Ceiling
	Hints    Knob = "hints"    // whether Retry-After is obeyed
	Pacer    Knob = "pacer"    // a function of the user's that overrules all these, unless it returns no wait
)

// The values that Shortens and Hints may have besides true.
const (
	Always Const = 2 // the random part is taken off with or without room
	Capped Const = 2 // Retry-After is obeyed up to Ceiling
)

// The knobs that tell what is sent, and how.
const (
	Client    Knob = "client"    // an *http.Client
	Timeout   Knob = "timeout"   // of Client
	Transport Knob = "transport" // of Client
	Base      Knob = "base"      // the RoundTripper that a transport forwards to
	Request   Knob = "request"   // an *http.Request
	Response  Knob = "response"  // an *http.Response

	Method  Knob = "method"
	BaseURL Knob = "base url"
	URL     Knob = "url"
	Header  Knob = "header"
	Query   Knob = "query" // and the parameters of the path
	Form    Knob = "form"
	Body    Knob = "body"
	Key     Knob = "key"      // the idempotency key, or a pointer to it
	AutoKey Knob = "auto key" // whether each call makes a Key for all its attempts
	Results Knob = "results"  // what the reply is decoded into
	Before  Knob = "before"   // hooks that each attempt calls with the client and the request
	Ready   Knob = "ready"    // the same, with the *http.Request
	After   Knob = "after"    // the same, with the last reply; they may return an error

	Rewinds       Knob = "rewinds"        // whether a reader in Body is sent whole on each attempt
	Upload        Knob = "upload"         // a reader in a form
	RewindsUpload Knob = "rewinds upload" // whether that is
)

// The knobs of a service's operations.
const (
	Bound         Knob = "bound"          // anything that may bound an attempt
	Extras        Knob = "extras"         // anything that may hold a key, such as a list of headers with the fields Key and Value
	Writes        Knob = "writes"         // whether the Effect is Write after all
	Tokens        Knob = "tokens"         // the names of the input's fields that get a new key, if they are empty
	KeepsToken    Knob = "keeps token"    // whether that key is left in the input
	Interceptors  Knob = "interceptors"   // of gRPC, outermost first; those of several options add up
	ServiceConfig Knob = "service config" // of gRPC, as JSON
	NoRetry       Knob = "no retry"       // whether the retry policy in that is ignored
)

// Knobs gives knobs their values.
type Knobs map[Knob]Value

// A Value tells where the value of a knob comes from.
type Value interface{ value() }

// The kinds of value.
type (
	// Arg is an argument of the call. A receiver is number 0, and the last is -1.
	Arg int
	// Each is the elements of an argument that is a slice.
	Each int
	// Copy is an argument that is a struct.
	Copy int
	// Const is a number, a duration in nanoseconds, or 1 for true.
	Const float64
	// Text is a string.
	Text string
	// Func is a function of the row.
	Func string
	// Empty is a new map or struct with nothing in it.
	Empty struct{}
	// Field is one of a struct, or of those in a list, by a path such as "Retry.Max".
	Field struct {
		Of   Value
		Path string
	}
	// Or is the first of its values that is not zero. If all are, it is not set.
	Or []Value
	// Except is a value, unless that is the given text.
	Except struct {
		Of   Value
		Text Text
	}
	// Entry is a header, as a struct with the fields Key and Value.
	Entry struct{ Name, Value Value }
	// Retries turns a number of retries, or a pointer to one, into attempts. A negative number is none. One that is not set stays so.
	Retries struct{ Of Value }
	// Applied is a copy of a struct, once each function in a list has been given its address.
	Applied struct{ To, Funcs Value }
	// Held is the *http.Client that an argument, a context, holds.
	Held int
	// Unknown is something that the analysis does not follow.
	Unknown struct{}
)

func (Arg) value()     {}
func (Each) value()    {}
func (Copy) value()    {}
func (Const) value()   {}
func (Text) value()    {}
func (Func) value()    {}
func (Empty) value()   {}
func (Field) value()   {}
func (Or) value()      {}
func (Except) value()  {}
func (Entry) value()   {}
func (Retries) value() {}
func (Applied) value() {}
func (Held) value()    {}
func (Unknown) value() {}

const (
	off Const = iota
	on

	receiver = Arg(0)
	last     = Arg(-1)
	options  = Each(-1)

	// NoLimit is the least count that stands for "never give up".
	NoLimit Const = math.MaxInt32

	millisecond = Const(time.Millisecond)
	second      = Const(time.Second)
)
