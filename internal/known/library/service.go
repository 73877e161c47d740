package library

// A Service tells how the operations of an SDK or a driver reach their server, and how they fail.
type Service struct {
	Wire Wire
	// Errors are what a failed operation returns. Those that fit a failure wrap each other, the first outermost.
	Errors []Error
	// Throttles is the label of a permanent status with which the server also asks for less. Code that names it is taken to mean that.
	Throttles string
	// Reply names a field that holds the *http.Response, in a type that operations return beside their error: "T.f".
	Reply string
	// Key is the name under which an idempotency key travels, if the operations can have one.
	Key string
	// Set holds the knobs that all operations share.
	Set Knobs

	// Hangs says that only its context bounds an operation, unless Bound or Client says otherwise.
	Hangs bool
	// Persists says that its clients have a Repeat, so that their retry is judged.
	Persists bool
	// Shared names the function that replaces the client of the package's own functions, if they have one.
	// The row gives it as the Connect of the client that they have until then.
	Shared string
}

// A Wire is a family of outcomes. Rows refer to an outcome by its label.
type Wire uint8

// The wires.
const (
	// Socket has "refused", "reset" and "timeout", and an error from the server of which nothing is known.
	Socket Wire = iota
	// REST has those, and the statuses of HTTP, such as "404".
	REST
	// GRPC has the codes of gRPC, such as "NotFound".
	GRPC
)

// An Error is one of a library's errors.
type Error struct {
	// On lists the labels of the failures that give it. If it is empty, they are those that have a status.
	On string
	// Is names the package variable that holds it, if one does. It is a pointer to Type, unless errors.New has made it.
	Is, Type string
	Methods  string // besides Error and Unwrap

	Status   string // the field that holds the status
	Response string // the field that holds the *http.Response
	// Names gives, by status, what the fields that name a failure hold, and under "" what [StatusName] returns.
	Names map[string]map[int]string
}

// Labels that rows share.
const (
	network      = "refused reset timeout"
	serverErrors = "500 502 503 504"
	anyFailure   = "*"
)

// An Effect tells what it does to a server to get an operation twice.
type Effect uint8

// The effects.
const (
	Unsaid    Effect = iota // nothing shows it
	Read                    // no more than to get it once
	Write                   // the work is done twice
	Receive                 // nothing; and it waits for a message, so to time out is no failure
	Statement               // as its first argument that is a string says, in SQL
	Command                 // as the first element of its last argument says, in Redis
	Prepare                 // nothing, but its result stands for that statement
	Begin                   // nothing, but its result is a transaction
	Commit                  // as the statements of its receiver do
)

// The calls of a service. Each applies only where the function's signature fits it, so their names may be broad patterns.
type (
	// Connect returns a client. Each field of that is the client again, so that
	// "client.Models.Get" finds the knobs. It is also a remote call, if it can fail.
	Connect Knobs
	// Lend returns its first argument, a connection, in the guise of a client.
	Lend struct{}
	// Operate is an operation, under the knobs of its receiver.
	Operate struct {
		Effect Effect
		// Takes is a pattern that the type of an argument or a result must match, if it is not empty.
		Takes string
		// Lazy says that it may have no error result. The methods of its result then return one.
		Lazy bool
		Set  Knobs
	}
	// Undescribed takes a function out of a broader pattern.
	Undescribed struct{}
)

// The calls that run more than one operation.
type (
	// Invoke is the Invoke of gRPC, which runs the Interceptors of its receiver under its ServiceConfig.
	Invoke struct{}
	// Proceed is the invoker that an interceptor is given. The row names it "invoker".
	Proceed struct{}
	// Transact runs its last argument in a transaction, and commits that unless the function fails.
	Transact struct{}
	// Queue adds a write to its receiver, which sends it with the rest at its Commit.
	Queue struct{}
	// Schedule hands work to a framework, which runs it again until it succeeds, as the knobs say.
	Schedule struct {
		Work   Value  // a function, or else what has the method
		Method string // may be empty
		Args   Value  // a list of those that follow the context; may be nil
		Set    Knobs
	}
)

// The calls that look into the error of an operation. It is their last argument, or else their receiver.
type (
	// Is reports whether the error is that of a failure with one of the labels.
	Is string
	// Status returns the failure's status. For an error that is none of the service's, it returns Else.
	Status struct{ Else int }
	// StatusClass returns a number by the first digit of that status, and 0 for a failure that has none.
	StatusClass map[int]int
	// StatusName returns the service's name for that status.
	StatusName struct{}
	// Inspect returns the error as the object on which those are called, and whether it is the service's.
	Inspect struct{}
	// Message returns the error's text.
	Message struct{}
	// NothingYet marks an error by which a call that worked says that it found nothing:
	// a variable, a type, or the type of a constant that ends in "nil".
	NothingYet struct{}
)

// The calls that put headers in a context.
type (
	// Pairs returns a new map, given names and values in turn, or a map.
	Pairs struct{}
	// Attach returns its first argument, a context, with the headers that Pairs would make of its second.
	Attach struct{}
)

func (Connect) call()     {}
func (Lend) call()        {}
func (Operate) call()     {}
func (Undescribed) call() {}
func (Invoke) call()      {}
func (Proceed) call()     {}
func (Transact) call()    {}
func (Queue) call()       {}
func (Schedule) call()    {}
func (Is) call()          {}
func (Status) call()      {}
func (StatusClass) call() {}
func (StatusName) call()  {}
func (Inspect) call()     {}
func (Message) call()     {}
func (NothingYet) call()  {}
func (Pairs) call()       {}
func (Attach) call()      {}
