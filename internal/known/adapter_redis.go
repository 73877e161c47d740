package known

import (
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

func redisAdapter() adapter {
	adds := "{XAdd," + strings.Join(words.AddingCommands(), ",") + "}"
	return adapter{
		calls: libraryFuncs{
			"{Cmdable,*Client,Ring}.{,Tx}Pipeline": computes(newPipeline),
			"{Pipeliner,Pipeline}." + adds:         computes(queueWrite),
		},
		// Before v8, a client makes one attempt unless it is given MaxRetries.
		connect: func(c libraryCall, client *value) {
			if c.row.Major() < 8 && ir.Last(c.Name) != "NewClusterClient" {
				c.set(client, lib.Builtin, engine.Number(1))
			}
		},
		effect: redisEffect,
	}
}

// newPipeline returns a handle with the settings of its client, and with no command in it yet.
func newPipeline(c libraryCall) *value {
	pipeline := c.arg(0).Boxed("").NotZero()
	if pipeline.Kind == engine.Pointer || pipeline.Kind == engine.Choice {
		pipeline = c.summary().NotZero()
	}
	pipeline.ID = engine.Hash(pipeline.ID, c.Site.ID())
	c.State.Note(factOf(pipeline, hasWritten), nil)
	return pipeline
}

// queueWrite adds a write to a pipeline, which sends it at its Exec.
func queueWrite(c libraryCall) *value {
	if redisEffect(c, nil, lib.Unsaid) == lib.Write {
		c.State.Note(factOf(c.arg(0), hasWritten), engine.True)
	}
	return postponed(c.Fresh(c.Site, engine.Hidden), engine.Zero)
}

// redisEffect takes a command for a write if it adds something each time, as INCR and LPUSH do.
func redisEffect(c libraryCall, _ *value, said lib.Effect) lib.Effect {
	switch name := ir.Last(c.Name); name {
	case "Do":
		// client.Do(ctx, "INCR", key)
		args, _ := c.Elements(c.State, c.arg(-1))
		if len(args) == 0 {
			return said
		}
		return effectOfCommand(args[0].Text(), said)
	case "XAdd":
		// The server refuses a second entry with one id, so only an id that it picks itself adds one.
		if id := c.field(c.arg(-1), "ID"); id.IsZero() || id.Text() == "*" {
			return lib.Write
		}
		return said
	default:
		return effectOfCommand(name, said)
	}
}

func effectOfCommand(name string, otherwise lib.Effect) lib.Effect {
	if words.CommandNamed(name).Adds {
		return lib.Write
	}
	return otherwise
}

func redigoAdapter() adapter {
	const converters = "redis.{Int,Int64,Uint64,Float64,String,Bytes,Bool,Values,Strings,ByteSlices,Ints,Int64s,Float64s,StringMap,IntMap,Int64Map}"
	return adapter{
		calls: libraryFuncs{
			// A converter passes the error on: n, err := redis.Int(conn.Do("INCR", key)).
			converters: computes(func(c libraryCall) *value { return engine.TupleOf(engine.Derive(c.Name, c.arg(0)), c.arg(1)) }),
		},
		effect: func(c libraryCall, _ *value, said lib.Effect) lib.Effect {
			return effectOfCommand(c.statementText().Text(), said)
		},
		describe: func(c libraryCall, _ *value, op *Op) {
			if command := c.statementText(); command.Kind == engine.Constant && command.Str != "" {
				op.Name = "the " + strings.ToUpper(command.Str) + " command"
			}
		},
	}
}
