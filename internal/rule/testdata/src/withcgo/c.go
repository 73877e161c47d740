package withcgo

// static int one(void) { return 1; }
import "C"

func bad(C.int) {}

func written() {
	bad(C.one()) // want `bad`
	bad(C.one()) //retrylint:ignore nobad comments survive cgo
}
