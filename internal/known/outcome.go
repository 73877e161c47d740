package known

// An Outcome is one way in which an operation ends. Rules ask about its class.
type Outcome struct {
	Class  Class
	Label  string // for a reader: "503", "timeout"
	Status int    // the transport's code for it; 0 if no reply comes
	Hint   Hint
}

// A Class tells what an outcome means for another attempt.
type Class uint8

// The classes.
const (
	Success        Class = iota + 1
	NotSent              // the server did not take the request, and may take the next
	PerhapsApplied       // the server may have done the work
	Permanent            // no further attempt can succeed
	Throttled            // the server is asked too much
)

// A Hint is how long a reply asks its client to wait.
type Hint uint8

// The hints.
const (
	NoHint    Hint = iota
	ShortHint      // some seconds
	LongHint       // a day
)

// Hinted reports whether the reply asks for a wait.
func (o Outcome) Hinted() bool { return o.Hint != NoHint }

// With returns the outcome with another hint.
func (o Outcome) With(h Hint) Outcome {
	o.Hint = h
	return o
}

// The outcomes that any transport may have.
var (
	Refused   = Outcome{Class: NotSent, Label: "refused"}          // the connection is never made
	Reset     = Outcome{Class: PerhapsApplied, Label: "reset"}     // it is lost after the request was sent
	TimedOut  = Outcome{Class: PerhapsApplied, Label: "timeout"}   // no reply comes in time
	Truncated = Outcome{Class: PerhapsApplied, Label: "truncated"} // a good reply breaks off in its body
	Failed    = Outcome{Class: PerhapsApplied, Label: "error"}     // some error, of which nothing is known
	Done      = Outcome{Class: Success, Label: "success"}          // no error
)

// A Transport is a way to reach another machine. It lists the outcomes that its operations have.
type Transport struct {
	Name string
	// Successes are those that code may take for a success, the most usual first.
	Successes []Outcome
	// Failures are all the rest, in the order in which they are listed to a reader.
	Failures []Outcome
	// Probes are the failures of which a retry repeats at least one, the likeliest first. They spare the others a trial.
	Probes []Outcome
}

// Opaque is the transport of an operation of which no more is known than that it returns an error.
var Opaque = &Transport{Name: "unknown", Successes: []Outcome{Done}, Failures: []Outcome{Failed}, Probes: []Outcome{Failed}}
