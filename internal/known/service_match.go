package known

import (
	"iter"
	"regexp"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// The functions of SDKs and drivers are too many to list, so a row gives patterns such as "*Service.*".
// It takes a function's signature to tell whether it is one of those that a pattern means.

// described returns what a row says of a call, or nil. It goes by the callee's name, or else by the types in its signature.
func described(name string, sig *ir.Signature) (lib.Package, lib.Call) {
	home, member, known := knownPackage(name)
	if known {
		if does := home.Call(member); fits(home, does, name, sig) {
			return home, does
		}
	}

	// A function of another package may be a stub, or a method of the user's own interface to a library:
	//
	//	Charge(ctx context.Context, in *ChargeRequest, opts ...grpc.CallOption) (*ChargeReply, error)
	for typ := range typesOf(name, sig) {
		row, member, known := knownPackage(typ)
		if !known || row.Library == home.Library {
			continue
		}
		does := row.Signed(member, ir.Last(name))
		if fits(row, does, name, sig) && mayStandFor(row, does, name) {
			return row, does
		}
	}
	return lib.Package{}, nil
}

// mayStandFor reports whether a function of another package may be taken for a call of a library's.
// An operation must be a method, since a plain function with such a signature is mostly a helper. A stub's method may be passed as a value.
func mayStandFor(row lib.Package, does lib.Call, name string) bool {
	if _, operates := does.(lib.Operate); !operates {
		return true
	}
	return isMethod(name) || name == funcValue && row.Service.Wire == lib.GRPC
}

// funcValue is the name of a callee that is an unknown func value.
const funcValue = "."

func isMethod(name string) bool {
	_, rest := ir.Split(name)
	return strings.Contains(strings.Trim(rest, "."), ".")
}

// typesOf yields the names of the types that a function takes and returns, but not that of its receiver.
func typesOf(name string, sig *ir.Signature) iter.Seq[string] {
	args := sig.Args
	if len(args) > 0 && isMethod(name) {
		args = args[1:]
	}
	return func(yield func(string) bool) {
		for _, types := range [][]ir.Type{{{Name: sig.Variadic}}, args, sig.Results} {
			for _, t := range types {
				if t.Name != "" && !yield(t.Name) {
					return
				}
			}
		}
	}
}

// optionType matches the names that the libraries of the table give to the types of their options.
var optionType = regexp.MustCompile(`Opt(ions?(Func)?)?$`)

// fits reports whether a call is of a kind that goes by signatures, and a function has the signature for it.
func fits(row lib.Package, does lib.Call, name string, sig *ir.Signature) bool {
	if len(sig.Results) == 0 {
		return false
	}
	switch does := does.(type) {
	case lib.Connect:
		return true
	case lib.Lend:
		return len(sig.Args) > 0
	case lib.Option:
		return len(sig.Results) == 1 && optionType.MatchString(sig.Results[0].Name)
	case lib.Operate:
		if row.Service.Wire == lib.GRPC && sig.Results[0].Kind == ir.Interface {
			return false // it opens a stream
		}
		if !sig.Fallible() && !does.Lazy {
			return false
		}
		return does.Takes == "" || takes(row, does.Takes, name, sig)
	}
	return false
}

// takes reports whether a function takes or returns a type of a library's that fits a pattern.
func takes(row lib.Package, pattern, name string, sig *ir.Signature) bool {
	for typ := range typesOf(name, sig) {
		pkg, member, known := knownPackage(typ)
		if known && pkg.Library == row.Library && pkg.Among(pattern, member) {
			return true
		}
	}
	return false
}

// operates returns the row of a call that is an operation of a service, and whether it is one.
func operates(in *ir.Instr) (lib.Package, bool) {
	if in.Op != ir.Call && in.Op != ir.Invoke {
		return lib.Package{}, false
	}
	row, does := described(in.Callee(), in.Call)
	_, ok := does.(lib.Operate)
	return row, ok
}

// Sends reports whether a call that has no model may have a fault outside any retry of the user's.
func Sends(in *ir.Instr) bool {
	if Exchanges(in.Call) {
		return true
	}
	if row, ok := operates(in); ok {
		return standsAlone(row)
	}
	return IsSender(in.Name)
}

// IsSender reports whether a function of a library that is read sends a request for its caller, as sling's Receive does.
func IsSender(function string) bool {
	row, member, known := knownPackage(function)
	return known && row.Among(row.Senders, member)
}

// standsAlone reports whether one operation of a service may have a fault by itself:
// it may hang, carry a constant key, or be retried under a policy of the user's.
func standsAlone(row lib.Package) bool {
	return row.Service.Hangs || row.Service.Persists || row.Service.Key != ""
}
