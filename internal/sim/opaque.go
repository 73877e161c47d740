package sim

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// opaque stands in for a named function that is not run. Its code is given if it is in sight.
func (c *call) opaque(skipped *code) []*state {
	path, name := ir.Split(c.name)
	var t traits
	if skipped != nil {
		t = c.traitsOf(skipped)
	}
	switch {
	case ends(c.name) && len(c.sig.Results) == 0:
		c.halt(c.st)
		return nil
	case drawsRandom(c.name):
		return c.drawRandom()
	case c.prog.Standard(path) && !c.remote(c.name):
		return c.standardCall()
	case exchanges(c.sig):
		return c.exchange(ir.Last(name))
	case makesError(c.sig, ir.Last(name)):
		return c.returns(c.foreignError())
	case fallible(c.sig) && (t&sends != 0 || skipped == nil && c.remote(c.name)):
		return c.operate(Op{Kind: Remote, Name: shortName(c.name)})
	}

	result := c.summary()
	method := strings.Contains(name, ".")
	if method && len(c.args) == 1 && len(c.sig.Results) > 0 && c.sig.Results[0].Kind == ir.String && !result.has(reply|random) {
		result.id = hash(result.id, uint64(c.epoch)) // perhaps the next of something
	}
	if !result.has(reply) || method && !c.args[0].has(reply) {
		result.taint |= volatile
	}
	if skipped == nil || t&waits != 0 {
		c.mayWait()
	}
	c.expose(result.taint)
	return c.guess(result)
}

// dynamic stands in for a func value, or a method of an interface, whose code is not known.
func (c *call) dynamic(target *value, method string, args []*value) []*state {
	d := *c
	var iface ir.Type
	if method != "" && len(c.sig.Args) > 0 {
		iface = c.sig.Args[0]
	}
	c, d.name, d.args = &d, iface.Name+"."+method, append([]*value{target}, args...)
	if n, ok := c.native(c.name); ok {
		return n.run(c)
	}
	if target.has(given) && (fallible(c.sig) || method == "" && len(c.sig.Args) > 0 && reportsBack(c.sig)) {
		c.run.survey.deferred()
	}
	switch {
	case exchanges(c.sig):
		return c.exchange(method)
	case iface.Kind == ir.Error || c.standard(iface.Name) && !c.remote(c.name):
		return c.standardCall()
	case ends(c.name) && len(c.sig.Results) == 0:
		c.halt(c.st)
		return nil
	}

	result := c.summary()
	if fallible(c.sig) && (!result.has(reply) || c.onTrial()) {
		return c.operate(c.dynamicOp(iface, method))
	}
	if !target.has(reply) {
		result.id, result.taint = hash(result.id, uint64(c.epoch)), result.taint|volatile
	}
	if !target.has(picked) { // one of a list is an option or a listener
		c.mayWait()
	}
	c.expose(result.taint)
	return c.guess(result)
}

func (c *call) dynamicOp(iface ir.Type, method string) Op {
	if method == "" {
		if field := c.calledField(); field != "" {
			return Op{Kind: Unseen, Name: field} // like a method, it may be anything
		}
		return Op{Kind: Callback}
	}
	op := Op{Kind: Unseen, Name: ir.Last(iface.Name) + "." + method}
	path, _ := ir.Split(iface.Name)
	if c.prog.Package(path) == nil && c.remote(c.name) {
		op.Kind = Remote
	}
	return op
}

// calledField returns "T.F" if the call is of a func value in a field, and else "".
func (c *call) calledField() string {
	if c.site.Instr.Op != ir.CallValue {
		return ""
	}
	def := c.fr.def(c.site.Instr.Args[0])
	if def.Op == ir.Load {
		def = c.fr.def(def.Args[0])
	}
	if def.Op != ir.Field && def.Op != ir.FieldAddr {
		return ""
	}
	return shortName(def.Name)
}

// summary is an unknown that depends on the callee and all its arguments.
func (c *call) summary() *value {
	sum := c.digest(c.st, c.name, c.args...)
	sum.taint = sum.taint&^(status|stream|uncapped) | hidden
	return sum
}

// guess returns unknown results. A call that is not the operation on trial is taken to succeed.
func (c *call) guess(from *value) []*state {
	results := c.unknownResults(from)
	if n := len(results) - 1; fallible(c.sig) {
		switch t := c.run.trial; {
		case c.run.survey != nil, c.inSession():
		case from.has(reply) && from.has(hidden) && n == 0:
			if !c.outcomeFailed() {
				results[n] = zero
			}
		case t != nil && t.last && (c.mayBeCancelled() || n == 0 && c.st.struck && c.site.Instr.Op != ir.Call && from.has(hidden)):
			results[n] = results[n].tainted(volatile)
		default:
			succeed(results, c.sig)
		}
	}
	return c.returns(results...)
}

// inSession reports whether the call is in a loop that follows the success of
// the operation on trial. Such a loop reads a connection until that fails.
func (c *call) inSession() bool {
	t := c.run.trial
	return t != nil && t.outcome == OK && c.st.struck && c.run.sessions > 0
}

func (c *call) outcomeFailed() bool { return c.run.trial != nil && c.run.trial.outcome != OK }

func (c *call) unknownResults(from *value) []*value {
	results := make([]*value, len(c.sig.Results))
	for i := range results {
		results[i] = from.copy()
		results[i].id = hashText(from.id, strconv.Itoa(i))
	}
	return results
}

// succeed makes the results of a fallible call those of a success.
func succeed(results []*value, sig *ir.Signature) {
	for i, t := range sig.Results {
		results[i].nonzero = t.Kind == ir.Pointer || t.Kind == ir.Interface
	}
	results[len(results)-1] = zero
}

// mayBeCancelled reports whether the call is given a context that can end the retry on trial.
func (c *call) mayBeCancelled() bool {
	for i, t := range c.sig.Args {
		if t.Kind == ir.Context && i < len(c.args) && c.canEnd(c.args[i]) {
			return true
		}
	}
	return false
}

// mayWait notes a call that could be a backoff out of sight. One that returns an object is not, nor is
// one that is given text or the request, unless it may also end the retry.
func (c *call) mayWait() {
	informs := func(t ir.Type) bool {
		return t.Kind == ir.String || t.Kind == ir.List || t.Kind == ir.Bytes || t.Name == "*"+requestType
	}
	builds := func(t ir.Type) bool { return t.Kind != ir.Error && t.Kind != ir.Bool }
	paces := func(t ir.Type) bool { return t.Kind == ir.Context || t.Kind == ir.Duration }
	if c.withinDetour() || c.withinOp() && !slices.ContainsFunc(c.sig.Args, paces) {
		return
	}
	decides := c.st.struck && fallible(c.sig) && slices.ContainsFunc(c.sig.Args, paces)
	if (decides || !slices.ContainsFunc(c.sig.Args, informs)) && !slices.ContainsFunc(c.sig.Results, builds) {
		c.st.dozed = true
	}
}

// withinOp reports whether the call is part of the attempt, and not of what the cycle does between attempts.
func (c *call) withinOp() bool {
	t := c.run.trial
	for fr := c.fr; t != nil && fr.depth > t.cycle.fr.depth; fr = fr.caller {
		if t.route[fr.call.id] && fr.depth > t.cycle.fr.depth+1 {
			return true
		}
	}
	return false
}

// withinDetour reports whether the call is part of another operation than the one on trial.
func (c *call) withinDetour() bool {
	t := c.run.trial
	for fr := c.fr; t != nil && fr.depth > t.cycle.fr.depth; fr = fr.caller {
		if !t.route[fr.call.id] && c.traitsOf(fr.code)&sends != 0 {
			return true
		}
	}
	return false
}

// expose hands the arguments to code out of sight, which may change what they point to.
func (c *call) expose(t taint) {
	t = t&(reply|volatile) | hidden
	for i, arg := range c.args {
		var typ string
		if len(c.args) == len(c.sig.Args) {
			if c.sig.Args[i].Kind == ir.List {
				continue
			}
			typ = c.sig.Args[i].Name
		}
		c.refill(arg)
		switch {
		case typ == "*"+requestType:
			c.obscure(c.st, c.get(c.st, arg, requestHeader), t)
			c.refill(c.get(c.st, arg, requestBody))
		case typ == "*"+responseType || typ == headerType && arg.has(reply):
			if c.run.trial != nil {
				c.run.trial.ReadsHint = true
			}
		case arg.kind == function:
			c.escape(arg)
		default:
			c.obscure(c.st, arg, t)
		}
	}
}

func (m *Machine) standard(name string) bool {
	path, rest := ir.Split(name)
	return rest != "" && m.prog.Standard(path)
}

// remoteStandard matches the functions of the standard library, other than net/http's, that talk to another machine.
var remoteStandard = regexp.MustCompile(`^(net\.(Dial\w*|Dialer\.Dial\w*|Lookup\w+|Resolver\.Lookup\w+)|crypto/tls\.(Dial\w*|Dialer\.Dial\w*|Conn\.Handshake\w*)|` +
	`net/rpc(/jsonrpc)?\.(Dial\w*|Client\.Call)|net/smtp\.(Dial|SendMail)|database/sql\.((DB|Conn|Stmt|Tx)\.(Ping|Exec|Query|Begin|Prepare|Commit|Conn)\w*|Row\.Scan))$`)

// remote reports whether a function out of sight may talk to another machine.
func (m *Machine) remote(name string) bool {
	path, rest := ir.Split(name)
	switch {
	case rest == "":
		return false
	case m.prog.Standard(path):
		return (strings.HasPrefix(path, "net") || path == "crypto/tls" || path == "database/sql") && remoteStandard.MatchString(name)
	}
	return m.prog.Networked(path) && !slices.Contains(localVerbs, ir.Last(name))
}

// localVerbs name the methods that stay on this machine in any package.
var localVerbs = []string{"Close", "Marshal", "MarshalJSON", "Unmarshal", "UnmarshalJSON", "Validate", "Parse", "Decode", "Encode"}

// ends reports whether a function ends the process or the goroutine, as the Fatal of any logger does.
func ends(name string) bool {
	last := ir.Last(name)
	return strings.HasPrefix(last, "Fatal") || strings.HasPrefix(last, "Panic") || last == "Exit" || last == "Goexit" || last == "FailNow"
}

// shortName spells a function as its callers do: "net.Dial", "DB.Ping".
func shortName(name string) string {
	path, rest := ir.Split(name)
	if strings.Contains(rest, ".") {
		return rest
	}
	return ir.Base(path) + "." + rest
}
