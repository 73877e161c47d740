package library

// A Knob is one setting of a library's policy, client or request. A knob whose value is zero is not set.
type Knob string

// Knobs gives knobs their values.
type Knobs map[Knob]Value

// These knobs bring in the knobs of other objects.
const (
	Parent  Knob = "parent"  // an object whose knobs apply where this one leaves them unset, as a client's do for its requests
	Options Knob = "options" // a list of objects whose knobs overrule those that this object is made with
)

// These knobs tell when an operation is tried again.
const (
	Repeat  Knob = "repeat"   // OnFailure, UntilDone or Polling; if it is not set, there is one attempt
	RetryIf Knob = "retry if" // a list of func(result, error) bool, and of errors to match; if it is not set, any error is retried
	AbortIf Knob = "abort if" // a list like RetryIf, which it overrules
	RetryOn Knob = "retry on" // the labels of the failures that are retried, in place of RetryIf and AbortIf
	Limit   Knob = "limit"    // the most attempts
	Free    Knob = "free"     // how many attempts Limit does not count: 1 if the library counts retries
	Endless Knob = "endless"  // whether a limit below one attempt means that there is none
	Elapsed Knob = "elapsed"  // the time after which no attempt begins
	Exhaust Knob = "exhaust"  // whether giving up returns an error of the library's, in place of the last results

	// Builtin is how many attempts an SDK makes of its own accord, unless Limit is set. They count towards
	// a retry around them, and are not judged themselves. If Limit holds another client, that client's Limit applies.
	Builtin Knob = "builtin"

	Context      Knob = "context"       // the context that ends the retry
	Deadline     Knob = "deadline"      // the time after which Context ends
	AttemptLimit Knob = "attempt limit" // the time after which one attempt ends
	Policies     Knob = "policies"      // further objects that govern each attempt, outermost first
)

// Repeat has one of these values.
const (
	OnFailure Const = iota + 1 // the operation is repeated as RetryIf and AbortIf say
	UntilDone                  // it is repeated while it returns false and no error
	Polling                    // like UntilDone, but the cycle is a poll unless a failure plainly repeats it
)

// These knobs tell how long is waited between attempts.
const (
	Wait     Knob = "wait"     // the first wait
	Factor   Knob = "factor"   // what each wait is multiplied by
	Ceiling  Knob = "ceiling"  // the longest wait
	Ends     Knob = "ends"     // whether the retry ends when the wait passes Ceiling
	Jitter   Knob = "jitter"   // the share of the wait that may be added at random
	Scatter  Knob = "scatter"  // the time that may be added at random
	Shortens Knob = "shortens" // whether a random part is taken off, if there is room between Wait and Ceiling
	Hints    Knob = "hints"    // whether Retry-After is obeyed
	Pacer    Knob = "pacer"    // a function of the user's that picks the wait, to which Jitter and Scatter are still added
)

// Shortens and Hints may have these values besides true.
const (
	Always Const = 2 // the random part is taken off with or without room
	Capped Const = 2 // Retry-After is obeyed up to Ceiling
)

// These knobs tell what is sent, and how.
const (
	Client    Knob = "client"    // an *http.Client
	Timeout   Knob = "timeout"   // the Timeout field of Client
	Transport Knob = "transport" // the Transport field of Client
	Base      Knob = "base"      // the RoundTripper that a transport forwards to
	Request   Knob = "request"   // an *http.Request
	Response  Knob = "response"  // an *http.Response
	Failure   Knob = "failure"   // the error, where a result holds it in a field

	Method  Knob = "method"
	BaseURL Knob = "base url"
	URL     Knob = "url"
	Header  Knob = "header"
	Query   Knob = "query" // the parameters of the query and of the path
	Form    Knob = "form"
	Body    Knob = "body"
	Key     Knob = "key"      // the idempotency key, or a pointer to it
	AutoKey Knob = "auto key" // whether each call makes one Key for all its attempts
	Results Knob = "results"  // a list of the values that the reply is decoded into
	Before  Knob = "before"   // hooks that each attempt calls with the client and the library's request
	Ready   Knob = "ready"    // hooks that each attempt calls with the client and the *http.Request
	After   Knob = "after"    // hooks that each attempt calls with the client and the reply, and which may make an error of it

	Rewinds       Knob = "rewinds"        // whether the library's own attempts each send the whole of a reader in Body
	Upload        Knob = "upload"         // a reader in a form
	RewindsUpload Knob = "rewinds upload" // Rewinds, for Upload
)

// These knobs stand for settings of a service that are not followed in detail.
const (
	Bound  Knob = "bound"  // anything that may put a time limit on an attempt
	Extras Knob = "extras" // anything that may hold a key, such as a list of headers with the fields Key and Value
)
