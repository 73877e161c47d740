package library

// A Remedy mends one kind of fault by a library's own means.
type Remedy struct{}
