package library

// A Remedy mends the findings of one rule by a library's own means. Of those that
// fit, the first is taken.
//
// In the code of an edit, $1 and $2 are the arguments of the call and $0 is its
// receiver. $lib.F is a member of the library, which the version in use must
// have, $kit.F is one of retrykit, and $time.F and $http.F are the standard
// library's. $attempts is a number of attempts that spans about a quarter of an hour,
// and $timeout is a limit on a whole request.
type Remedy struct {
	Rule  string
	Title string
	// At names the calls or the fields to edit, separated by spaces. They are looked for
	// where the policy is set up and run or, for a fault of one request, where that is sent.
	At string
	// Unless names those that rule the remedy out, if the package uses them.
	Unless string
	// Since and Until are the first and the last major version that it is for. Each may be 0, for any.
	Since, Until int
	// Shortens says that it may shorten a wait, and so is not for one that the server asked for.
	Shortens bool
	Edit     Edit
}

// An Edit is a way to change a call or a field.
type Edit interface{ edit() }

// The edits.
type (
	// Replace puts code in place of a method's name and arguments, or of the call
	// of a function whose result goes straight to the library.
	Replace string
	// Chain adds a call of a method to the result of the call.
	Chain string
	// Append adds an argument to the call.
	Append string
	// Assign gives another value to the call's one argument, or to the field, if that is a constant.
	// It adds the field to a literal that leaves it out.
	Assign string
	// Wrap puts an argument of the call between Before and After.
	// Two remedies can wrap one argument if just one is Outer.
	Wrap struct {
		Arg           int // counted from 1
		Before, After string
		Outer         bool
	}
	// Guard adds a first statement to the function that the call or the field is given. $1 and $2 are its parameters.
	Guard string
	// Follow adds a statement after the one that assigns the call's result to a variable, $0.
	Follow string
	// Precede adds a statement before the only use that is made of a local client, $0, once it is set up.
	Precede string
	// SetKey gives the request an idempotency key, $key, that all attempts share. Code that starts
	// with a dot is chained before the call. Other code is a statement about its last argument, $1.
	SetKey string
	// Mark wraps the errors of a callback in the named function, where a status is permanent.
	Mark string
	// Unmark drops the named function from around them.
	Unmark string
)

func (Replace) edit() {}
func (Chain) edit()   {}
func (Append) edit()  {}
func (Assign) edit()  {}
func (Wrap) edit()    {}
func (Guard) edit()   {}
func (Follow) edit()  {}
func (Precede) edit() {}
func (SetKey) edit()  {}
func (Mark) edit()    {}
func (Unmark) edit()  {}

// The titles that remedies share.
const (
	addJitter     = "Add jitter to the policy"
	capAttempts   = "Cap the attempts"
	stopPermanent = "Stop on a permanent status"
	boundClient   = "Fail a call that makes no progress"
	sendKey       = "Send one idempotency key on every attempt"
)
