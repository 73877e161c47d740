package library

// A Call tells what a function of a library does.
type Call interface{ call() }

// The calls that make and configure objects. Those that change their receiver also return it.
type (
	// Make returns a new object.
	Make struct {
		Type string
		Set  Knobs
	}
	// Option returns an option that sets no knob. It applies only to a function whose result is named as options are.
	Option struct{}
	// Build returns a pointer to a new struct of a type, with some of its fields set.
	Build struct {
		Type   string
		Fields map[string]Value
	}
	// Set sets knobs of its receiver.
	Set Knobs
	// Add appends to knobs of its receiver that are lists.
	Add Knobs
	// Put sets one entry in a knob of its receiver that is a map or, if In is empty, in the receiver itself.
	Put struct {
		In          Knob
		Name, Value Value
	}
	// PutAll copies the entries of its argument into such a knob.
	PutAll Knob
	// Get returns a knob of its receiver.
	Get Knob
	// Clone copies its receiver, and then does to the copy what Then says, if anything.
	Clone struct{ Then Call }
	// Inert changes nothing that matters. It returns its receiver, if the types allow.
	Inert struct{}
	// Pointer returns a pointer to its argument.
	Pointer struct{}
	// Return returns the given values.
	Return []Value
	// Sleep waits for as long as its last argument says, or until it is cancelled.
	Sleep struct{}
	// Pace returns the next wait of its receiver, a policy.
	Pace struct{}
	// Tick returns a struct whose field C ticks at the waits that the named method of its argument returns, until that says stop.
	Tick string
	// AskedWait is a Pacer that only reads Retry-After.
	AskedWait struct{}
	// BareClient is a variable that holds an *http.Client with no timeout.
	BareClient struct{}
	// Random returns something new each time, such as an id.
	Random struct{}
	// Authorize returns an *http.Client that forwards through a new Transport. It takes
	// the timeout and the transport of a client that the given context holds, if any.
	Authorize struct {
		Context   Arg
		Transport string
	}
	// WrapClient returns an *http.Client that forwards through a new Transport or,
	// if the function's result is a func, the RoundTrip of that Transport.
	WrapClient struct {
		Transport string
		Set       Knobs
	}
	// AddKey returns a copy of a request that has an idempotency key: its own, or else the one given.
	AddKey struct{ Key, Request Arg }
	// MarkError wraps an error in the library's mark.
	MarkError struct{}
	// IsMarked reports whether its last argument has that mark.
	IsMarked struct{}
)

// The calls that run an operation, and retry it as the knobs in Set and their Parent say.
type (
	// Run calls a function of the user's.
	Run struct {
		Func Arg
		Pass Passing
		Set  Knobs
	}
	// Send builds a request from the knobs, sends it through Client, and
	// returns a new object of type Reply that holds the Response.
	Send struct {
		Reply string
		Set   Knobs
	}
	// Forward sends Request through Client, or else through Base.
	Forward struct{ Set Knobs }
	// Exchange is Send with no retry, and with no object for the reply. It leaves the Response in
	// the object Into or, if that is nil, returns it or its status, whichever the function's first result is.
	Exchange struct {
		Into Value
		Set  Knobs
	}
)

// Passing tells what Run gives to the user's function.
type Passing uint8

// The arguments of such a function.
const (
	PassNothing Passing = iota
	PassContext
	PassAttempt // the context and a count
	PassObject  // that has the knob Context
)

// The calls that read a reply. The first argument is the Response, or an object that holds it.
type (
	// Reply returns a field of the *http.Response, or its zero value if there is none.
	Reply string
	// ReplyHeader returns the header that its argument names.
	ReplyHeader struct{}
	// Content returns something that is made from the body.
	Content struct{}
	// Judge reports whether the status is in one of the spans. It may be given the status itself.
	Judge struct {
		Errors   bool // it also holds if the second argument is an error
		Refusals bool // or if that is the error of a connection that was never made
		Statuses []Span
	}
)

// A Span is a range of statuses, both ends included.
type Span struct{ From, To int }

func (Make) call()        {}
func (Option) call()      {}
func (Build) call()       {}
func (Set) call()         {}
func (Add) call()         {}
func (Put) call()         {}
func (PutAll) call()      {}
func (Get) call()         {}
func (Clone) call()       {}
func (Inert) call()       {}
func (Pointer) call()     {}
func (Random) call()      {}
func (Authorize) call()   {}
func (WrapClient) call()  {}
func (AddKey) call()      {}
func (MarkError) call()   {}
func (IsMarked) call()    {}
func (Run) call()         {}
func (Send) call()        {}
func (Forward) call()     {}
func (Exchange) call()    {}
func (Return) call()      {}
func (Sleep) call()       {}
func (Pace) call()        {}
func (Tick) call()        {}
func (AskedWait) call()   {}
func (BareClient) call()  {}
func (ReplyHeader) call() {}
func (Reply) call()       {}
func (Content) call()     {}
func (Judge) call()       {}
