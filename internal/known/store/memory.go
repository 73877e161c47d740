package store

import (
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

// methods are those of sync.Map and of the caches of golang-lru.
var methods = map[string]words.Verb{
	"Load": words.Read, "Get": words.Read, "Peek": words.Read, "Contains": words.Read,
	"LoadOrStore": words.Claim, "Swap": words.Claim, "CompareAndSwap": words.Claim, "ContainsOrAdd": words.Claim, "PeekOrAdd": words.Claim,
	"Store": words.Write, "Add": words.Write,
	"Delete": words.Delete, "LoadAndDelete": words.Delete, "CompareAndDelete": words.Delete, "Remove": words.Delete,
}

func inMemory(function string) bool {
	_, known := methods[ir.Last(function)]
	return known && (strings.HasPrefix(function, "sync.Map.") || strings.HasPrefix(function, "github.com/hashicorp/golang-lru"))
}

func memory(c *engine.Call) (Op, bool) {
	if len(c.Args) < 2 {
		return Op{}, false
	}
	method := ir.Last(c.Name)
	op := Op{Verb: methods[method], Medium: Memory, Name: c.Args[1], Args: c.Args[1:2]}
	if op.Verb == words.Claim || op.Verb == words.Write {
		op.Value = c.Args[len(c.Args)-1]
	}
	op.Results = func(o Outcome) []*value {
		results := make([]*value, len(c.Sig.Results))
		for i, t := range c.Sig.Results {
			switch {
			case o == Done || o == Failed:
				results[i] = unknown(c, strconv.Itoa(i))
			case t.Kind == ir.Bool:
				results[i] = engine.Boolean((o == Present) != (method == "CompareAndSwap"))
			case o == Present:
				results[i] = unknown(c, "value").NotZero()
			case method == "LoadOrStore":
				results[i] = op.Value
			default:
				results[i] = engine.Zero
			}
		}
		return results
	}
	return op, true
}
