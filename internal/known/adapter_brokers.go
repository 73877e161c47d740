package known

import (
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// async is the knob of a kafka-go Writer whose WriteMessages returns before it has made any attempt.
const async lib.Knob = "async"

func kafkaGoAdapter() adapter {
	return adapter{
		connect: func(c libraryCall, writer *value) { c.set(writer, async, c.field(c.arg(0), "Async")) },
		prepare: func(c libraryCall, policy *value) {
			if isAsync(c, policy) {
				c.override(policy, lib.Builtin, engine.Zero)
			}
		},
		effect: func(c libraryCall, policy *value, said lib.Effect) lib.Effect {
			if isAsync(c, policy) {
				return lib.Unsaid // it can fail only before the messages are queued
			}
			return said
		},
	}
}

// isAsync reports whether the receiver is an asynchronous Writer, made by NewWriter or by a literal.
func isAsync(c libraryCall, policy *value) bool {
	field := c.field(c.arg(0), "Async")
	return c.knob(policy, async).IsSet() == engine.Yes || field.Kind == engine.Constant && !field.IsZero()
}

// These are the knobs by which a franz-go client may write a record twice.
const (
	notIdempotent lib.Knob = "not idempotent"
	mayAbandon    lib.Knob = "may abandon" // it may fail a record that is in flight, which the broker may yet take
)

func franzAdapter() adapter {
	return adapter{
		calls: libraryFuncs{
			"pkg/kgo.DisableIdempotentWrite":             turnsOn(notIdempotent),
			"pkg/kgo.AllowIdempotentProduceCancellation": turnsOn(mayAbandon),
		},
		effect: func(c libraryCall, policy *value, said lib.Effect) lib.Effect {
			// The broker still drops the duplicates of the client's own attempts, but not those of a retry around the call.
			retriedOutside := c.stage().watches()
			if c.has(policy, notIdempotent) || c.has(policy, mayAbandon) && retriedOutside {
				return lib.Write
			}
			return said
		},
	}
}

// noStreamResponse is the error of a JetStream publish to which nobody responds. Package jetstream has one of its own.
const noStreamResponse = "ErrNoStreamResponse"

func natsAdapter() adapter {
	return adapter{
		calls: libraryFuncs{"NewMsg": computes(func(c libraryCall) *value {
			header := engine.Field{Name: "Header", Value: c.valueOf(lib.Header, lib.Empty{})}
			return c.fieldsOf(c.qualify("Msg"), engine.Field{Name: "Subject", Value: c.arg(0)}, header)
		})},
		variable: func(_ *World, name string) *value {
			if ir.Last(name) != noStreamResponse {
				return nil
			}
			return engine.Sentinel(name)
		},
		errors: func(c libraryCall) []lib.Error {
			if !strings.HasPrefix(ir.Last(c.Name), "Publish") {
				return c.row.Service.Errors
			}
			return []lib.Error{{On: "timeout", Is: "ErrTimeout"}, {On: "refused", Is: c.row.Relative(noStreamResponse)}}
		},
	}
}
