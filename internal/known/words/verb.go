package words

// A Verb is what an operation does to an entry of a store.
type Verb uint8

// The verbs.
const (
	Opaque Verb = iota // a script, or a statement that is not understood
	Read
	Claim // it writes, and tells whether the entry was there
	Write
	Delete
	Expire
	Lock
	Flush // it sends a pipeline
	Begin // a transaction
	Commit
	Rollback
)
