package known

import (
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// Effects implements [engine.World].
func (w *World) Effects(in *ir.Instr) (e engine.Effects) {
	if _, served := operates(in); served || Exchanges(in.Call) {
		e = engine.Sends
	}
	if in.Op == ir.Call {
		return e | w.effectsNamed(in.Name, in.Call.Fallible())
	}
	if in.Op == ir.Invoke {
		if m, ok := w.m.Model(in.Callee()); ok {
			return e | m.Effects
		}
		if iface := in.Call.Args[0]; iface.Kind == ir.Error || w.standard(iface.Name) {
			return e | w.effectsNamed(in.Callee(), in.Call.Fallible())
		}
	}
	if in.Call.Fallible() || in.Op == ir.CallValue && reportsBack(in.Call) {
		e |= engine.Defers
	}
	return e | engine.Delegates
}

func (w *World) effectsNamed(name string, fallible bool) engine.Effects {
	if _, modelled := w.m.Model(name); modelled || w.m.Named(name) != nil {
		return 0
	}
	switch {
	case ends(name):
		return engine.Halts
	case drawsRandom(name):
		return engine.Draws
	case !fallible || !w.Remote(name):
		return 0
	case converts(name):
		return engine.MaySend
	}
	return engine.Sends
}

func (w *World) standard(name string) bool {
	path, rest := ir.Split(name)
	return rest != "" && w.m.Program.Standard(path)
}

// remoteStandard lists, by package, the functions of the standard library that talk to another machine.
// A name stands for all that begin with it. Those of net/http have models.
var remoteStandard = map[string][]string{
	"net": {
		"Dial", "Dialer.Dial", "Lookup", "Resolver.Lookup",
		"Conn.Write", "conn.Write", "TCPConn.Write", "UDPConn.Write", "PacketConn.WriteTo",
	},
	"crypto/tls":      {"Dial", "Dialer.Dial", "Conn.Handshake", "Conn.Write"},
	"net/rpc":         {"Dial", "Client.Call"},
	"net/rpc/jsonrpc": {"Dial"},
	"net/smtp":        {"Dial", "SendMail", "Client.Mail", "Client.Rcpt", "Client.Data", "Client.Auth"},
	"log/syslog":      {"Dial"},
	"database/sql": {
		"DB.Ping", "DB.Exec", "DB.Query", "DB.Begin", "DB.Prepare", "DB.Conn",
		"Conn.Ping", "Conn.Exec", "Conn.Query", "Conn.Begin", "Conn.Prepare",
		"Tx.Exec", "Tx.Query", "Tx.Prepare", "Tx.Commit", "Stmt.Exec", "Stmt.Query", "Row.Scan",
	},
}

// localVerbs name the methods that stay on this machine in any package.
var localVerbs = []string{"Close", "Marshal", "MarshalJSON", "Unmarshal", "UnmarshalJSON", "Validate", "Parse", "Decode", "Encode", "Sync", "Unwrap", "Cause", "Unpack", "Pack"}

// Remote reports whether a function out of sight may talk to another machine.
func (w *World) Remote(name string) bool {
	path, rest := ir.Split(name)
	switch {
	case rest == "":
		return false
	case w.m.Program.Standard(path):
		return slices.ContainsFunc(remoteStandard[path], func(prefix string) bool { return strings.HasPrefix(rest, prefix) })
	}
	return w.m.Program.Networked(path) && !slices.Contains(localVerbs, ir.Last(name))
}

var connects = regexp.MustCompile(`Dial|Connect|Open|Client|Session|Lookup|Get|Post|Fetch|Send|Query|Call|Invoke|Exchange|Download|Upload|Clone|Ping`)

// converts reports whether a function out of sight, though its package uses the
// network, most likely does not: it has no receiver, and a name like a parser's.
func converts(name string) bool {
	_, rest := ir.Split(name)
	return !strings.Contains(rest, ".") && !connects.MatchString(rest)
}

// reportsBack reports whether a func value that returns no error could still be an attempt:
// it is told at most which one it is, and answers with a flag or an object.
func reportsBack(sig *ir.Signature) bool {
	told := func(t ir.Type) bool {
		return t.Kind != ir.Int && t.Kind != ir.Duration && t.Kind != ir.Context && t.Kind != ir.Error
	}
	return len(sig.Args) > 0 && len(sig.Results) > 0 && !slices.ContainsFunc(sig.Args[1:], told) &&
		slices.Contains([]ir.Kind{ir.Bool, ir.Pointer, ir.Struct, ir.Interface}, sig.Results[len(sig.Results)-1].Kind)
}

// ends reports whether a function ends the process or the goroutine, as the Fatal of any logger does.
func ends(name string) bool {
	last := ir.Last(name)
	return strings.HasPrefix(last, "Fatal") || strings.HasPrefix(last, "Panic") || last == "Exit" || last == "Goexit" || last == "FailNow"
}

// ShortName spells a function as its callers do: "net.Dial", "DB.Ping".
func ShortName(name string) string {
	path, rest := ir.Split(name)
	if strings.Contains(rest, ".") {
		return rest
	}
	return ir.Base(path) + "." + rest
}

// Exchanges reports whether a call turns an HTTP request into a response.
func Exchanges(sig *ir.Signature) bool {
	return len(sig.Results) == 2 && IsResponse(sig.Results[0]) && sig.Fallible() && requestArg(sig) >= 0
}

func requestArg(sig *ir.Signature) int { return slices.IndexFunc(sig.Args, IsRequest) }

// IsRequest reports whether a type is that of a transport's request.
func IsRequest(t ir.Type) bool { return t.Name == "*"+requestType }

// IsResponse reports whether a type is that of a transport's reply.
func IsResponse(t ir.Type) bool { return t.Name == "*"+responseType }
