package library

// A Call tells what a function of a library does. Each kind of call is shared by several
// libraries. What only one library does is written in Go, in its adapter in package known.
type Call interface{ call() }

// These calls make and configure objects: policies, clients, requests and options.
// A call that changes its receiver also returns it, so that calls can be chained.
type (
	// Make returns a new object, as resty.New does.
	Make struct {
		Type string
		Set  Knobs
	}
	// Option returns an option that sets no knob, as grpc.WithUserAgent does. It applies only to a function
	// whose result has a type named like an option's, so a row may give it a broad pattern such as "With*".
	Option struct{}
	// Set sets knobs of its receiver, as client.SetRetryCount(3) does.
	// The new values overrule those of the receiver's Parent, even if they are zero.
	Set Knobs
	// Add appends to knobs of its receiver that are lists, as client.AddRetryCondition(f) does.
	Add Knobs
	// Put sets one entry of a map, as request.SetHeader(name, value) does.
	// The map is the receiver's knob In or, if In is empty, the receiver itself.
	Put struct {
		In          Knob
		Name, Value Value
	}
	// PutAll copies the entries of its argument into a knob that is a map, as request.SetHeaders(m) does.
	PutAll Knob
	// Get returns a knob of its receiver.
	Get Knob
	// Clone returns a copy of its receiver. If Then is not nil, it is applied to the copy.
	Clone struct{ Then Call }
	// Inert changes nothing that matters to a retry. It returns its receiver, if the types allow.
	Inert struct{}
)

// These calls compute a value.
type (
	// Pointer returns a pointer to its argument, as aws.String does.
	Pointer struct{}
	// Return returns the given values.
	Return []Value
	// Random returns something new each time, as uuid.New does.
	Random struct{}
	// MarkError wraps an error so that the library's retry stops on it, as retrykit.Permanent does.
	MarkError struct{}
	// IsMarked reports whether its last argument has been wrapped in that way.
	IsMarked struct{}
)

// These calls run an operation, and retry it as the knobs in Set and those of their Parent say.
type (
	// Run calls a function of the user's, as wait.ExponentialBackoff does.
	Run struct {
		Func Arg
		Pass Passing
		Set  Knobs
	}
	// Send builds an HTTP request from the knobs and sends it through Client, as resty's request.Post does.
	// It returns a new object of the type Reply, which holds the Response.
	Send struct {
		Reply string
		Set   Knobs
	}
	// Forward passes the knob Request on to Client or else to Base, as the RoundTrip of a wrapper does.
	Forward struct{ Set Knobs }
	// Schedule hands work to a framework, which runs it again until it succeeds.
	Schedule struct {
		Work   Value  // a function, or a value that has Method
		Method string // may be empty, if Work is always a function
		Args   Value  // a list of the arguments that follow the context; may be nil
		Set    Knobs
	}
)

// Passing tells which arguments Run gives to the user's function.
type Passing uint8

// The user's function takes one of these.
const (
	PassNothing Passing = iota
	PassContext
	PassAttempt // the context and the number of the attempt
	PassObject  // an object of the library's, which has the knob Context
)

// These calls read an HTTP reply. Their first argument is the *http.Response, or an object that holds it.
type (
	// Reply returns the named field of the *http.Response, or its zero value if there is no response.
	Reply string
	// ReplyHeader returns the header that its last argument names.
	ReplyHeader struct{}
	// Content returns something that is made from the body.
	Content struct{}
	// Judge reports whether the status is in one of the spans. Its first argument may also be the status itself.
	Judge struct {
		Errors   bool // it is also true if the second argument is an error
		Statuses []Span
	}
)

// A Span is a range of statuses. It includes both ends.
type Span struct{ From, To int }

func (Make) call()        {}
func (Option) call()      {}
func (Set) call()         {}
func (Add) call()         {}
func (Put) call()         {}
func (PutAll) call()      {}
func (Get) call()         {}
func (Clone) call()       {}
func (Inert) call()       {}
func (Pointer) call()     {}
func (Return) call()      {}
func (Random) call()      {}
func (MarkError) call()   {}
func (IsMarked) call()    {}
func (Run) call()         {}
func (Send) call()        {}
func (Forward) call()     {}
func (Schedule) call()    {}
func (Reply) call()       {}
func (ReplyHeader) call() {}
func (Content) call()     {}
func (Judge) call()       {}
