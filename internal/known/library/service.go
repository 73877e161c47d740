package library

// A Service tells how the operations of an SDK or a driver reach their server, and how they fail.
type Service struct {
	Wire Wire
	// Errors are what a failed operation returns. If several fit one failure, they wrap each other, the first outermost.
	Errors []Error
	// Throttles is the label of a permanent status with which this server also asks for less traffic,
	// as GitHub does with 403. Code that singles that status out is taken to mean the throttling.
	Throttles string
	// Reply names the field that holds the *http.Response, in a type that operations return beside their error: "T.f".
	Reply string
	// Key is the name under which an idempotency key travels. It is empty if the operations cannot have one.
	Key string
	// Set holds the knobs that all operations share.
	Set Knobs

	// Hangs says that only its context bounds an operation, unless the knobs Bound or Client say otherwise.
	Hangs bool
	// Persists says that its clients have the knob Repeat, so that their own retry is judged.
	Persists bool
}

// A Wire is a family of outcomes. Rows refer to an outcome by its label.
type Wire uint8

// These are the wires.
const (
	// Socket has "refused", "reset" and "timeout", and an error from the server of which nothing is known.
	Socket Wire = iota
	// REST has the outcomes of Socket, and the statuses of HTTP, such as "404".
	REST
	// GRPC has the codes of gRPC, such as "NotFound".
	GRPC
)

// An Error is one of a library's errors.
type Error struct {
	// On lists the labels of the failures that give this error. If it is empty, all failures that have a status do.
	On string
	// Is names the package variable that holds the error, if one does.
	Is string
	// Type names the struct that the error points to. It is empty if errors.New has made the error.
	Type string
	// Methods lists its methods, besides Error and Unwrap.
	Methods string

	Status   string // the field that holds the status
	Response string // the field that holds the *http.Response
	// Names gives the text that a field holds for each status, such as "rate_limit" in Code for 429.
	Names map[string]map[int]string
}

// Rows share these lists of labels.
const (
	network      = "refused reset timeout"
	serverErrors = "500 502 503 504"
	anyFailure   = "*"
)

// An Effect tells what happens if a server gets an operation twice.
type Effect uint8

// These are the effects.
const (
	Unsaid    Effect = iota // nothing shows what happens
	Read                    // the second time changes nothing
	Write                   // the work is done twice
	Receive                 // like Read, and it waits for a message, so that to time out is no failure
	Statement               // its SQL tells, which is its first argument that is a string
	Prepare                 // nothing happens, but its result stands for that SQL
	Begin                   // nothing happens, but its result is a transaction
	Commit                  // the statements that were run on its receiver tell
)

// These are the calls of a service. Each applies only to a function whose signature fits it,
// so a row may give it a broad pattern such as "*Service.*".
type (
	// Connect returns a client. Each field of the client stands for the client again, so that
	// client.Models.Get finds the knobs. If the function can fail, it is also a remote call.
	Connect Knobs
	// Lend returns its first argument under another type, as a stub's constructor does with a connection.
	Lend struct{}
	// Operate is a remote operation, under the knobs of its receiver.
	Operate struct {
		Effect Effect
		// Takes is a pattern that the type of an argument or of a result must match, unless it is empty.
		Takes string
		// Lazy says that the function may have no error result, because its result keeps the error: db.QueryRow(q).Scan(&x).
		Lazy bool
		Set  Knobs
	}
	// Transact runs a function of the user's in a transaction, and commits unless the function fails.
	Transact struct{}
	// Undescribed takes a function out of a broader pattern.
	Undescribed struct{}
)

// These calls look into the error of an operation, which is their last argument or else their receiver.
type (
	// Is reports whether the error is that of a failure with one of these labels.
	Is string
	// Status returns the failure's status. It returns zero for nil, and Else for an error that is not the service's.
	Status struct{ Else int }
	// NothingYet is no function. It marks an error by which a call that worked says that it found nothing, such as
	// sql.ErrNoRows. The name is that of a variable, of a type, or of the type of a constant that ends in "nil".
	NothingYet struct{}
)

func (Connect) call()     {}
func (Lend) call()        {}
func (Operate) call()     {}
func (Transact) call()    {}
func (Undescribed) call() {}
func (Is) call()          {}
func (Status) call()      {}
func (NothingYet) call()  {}
