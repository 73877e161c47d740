package known

import (
	"cmp"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// retryOptionsKey is the key under which a context holds the Azure SDK's retry options.
var retryOptionsKey = engine.Text("retry options")

// azureAdapter knows that a context may overrule the attempts of a client:
//
//	ctx = policy.WithRetryOptions(ctx, policy.RetryOptions{MaxRetries: -1})
func azureAdapter() adapter {
	return adapter{
		calls: libraryFuncs{"sdk/azcore/{policy,runtime}.WithRetryOptions": computes(func(c libraryCall) *value {
			const usualAttempts = 4
			attempts := cmp.Or(c.attemptsFor(firstSet(c.fieldAt(c.arg(1), "MaxRetries"))), engine.Number(usualAttempts))
			return c.newContext(valued, c.arg(0), retryOptionsKey, attempts)
		})},
		prepare: func(c libraryCall, policy *value) {
			if attempts := contextValue(c.arg(1), retryOptionsKey); attempts.Kind == engine.Constant {
				c.set(policy, lib.Limit, attempts)
			}
		},
	}
}

func stripeAdapter() adapter {
	return adapter{prepare: func(c libraryCall, policy *value) {
		// Params that are out of sight need not hold a context.
		if c.knob(policy, lib.Context).Has(engine.Hidden) {
			c.set(policy, lib.Context, engine.Zero)
		}
		// The functions of the resources' packages share a client, which has its defaults until SetBackend replaces it.
		replaced := len(c.Program.Home().Users[c.qualify("SetBackend")]) > 0
		if !isMethod(c.Name) && !replaced {
			c.set(policy, lib.Parent, c.as("shared", c.Sig).newObject("client", lib.Knobs{lib.Builtin: lib.Const(3)}))
		}
	}}
}

// stainlessAdapter has the option by which the SDKs of OpenAI and Anthropic send a header, which may be a key.
func stainlessAdapter() adapter {
	return adapter{calls: libraryFuncs{"option.WithHeader{,Add}": computes(func(c libraryCall) *value {
		header := engine.RecordOf(nil, engine.Field{Name: entryName, Value: c.arg(0)}, engine.Field{Name: entryValue, Value: c.arg(1)})
		return c.newOption(lib.Extras, header)
	})}}
}

// githubAdapter reads the argument of NewClient: an *http.Client before v87, and a list of options since.
func githubAdapter() adapter {
	return adapter{connect: func(c libraryCall, client *value) {
		if c.argType(0).Kind == ir.List {
			c.applyOptions(client, c.optionsIn(c.State, c.arg(0)))
		} else {
			c.set(client, lib.Client, c.arg(0))
		}
	}}
}

// kubernetesAdapter knows that a Create adds another object each time if it leaves the name to the server:
//
//	&v1.Pod{ObjectMeta: metav1.ObjectMeta{GenerateName: "job-"}}
func kubernetesAdapter() adapter {
	return adapter{effect: func(c libraryCall, _ *value, said lib.Effect) lib.Effect {
		if ir.Last(c.Name) != "Create" {
			return said
		}
		object := c.arg(2)
		if c.field(object, "ObjectMeta.Name").IsZero() && !c.field(object, "ObjectMeta.GenerateName").IsZero() {
			return lib.Write
		}
		return said
	}}
}

// idAdapter knows that a ULID with no source of entropy depends on its time alone: ulid.MustNew(ms, nil).
func idAdapter() adapter {
	return adapter{calls: libraryFuncs{"New MustNew": {effects: engine.Draws, run: func(c libraryCall) []*state {
		if len(c.Args) == 2 && c.Args[1].IsZero() {
			return c.Returns(c.withNoError(engine.Derive(c.Name, c.Args[0])))
		}
		return c.drawRandom()
	}}}}
}
