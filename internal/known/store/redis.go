package store

import (
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

func isRedis(path string) bool {
	return strings.HasPrefix(path, "github.com/redis/go-redis") || strings.HasPrefix(path, "github.com/go-redis/redis/") || path == "github.com/go-redis/redis"
}

func redis(c *engine.Call, path string) (Op, bool) {
	method, queued := ir.Last(c.Name), strings.Contains(c.Name, "Pipeline")
	if queued && method == "Exec" && len(c.Args) == 2 {
		return Op{Verb: words.Flush, Medium: Redis, Context: c.Args[1]}, true
	}
	if len(c.Args) < 2 || len(c.Sig.Results) != 1 || !strings.HasSuffix(c.Sig.Results[0].Name, "Cmd") {
		return Op{}, false
	}
	var options *value
	if method == "SetArgs" {
		options = c.Args[len(c.Args)-1]
		if mode := options.Own(ir.Qualify(path, "SetArgs.Mode")); mode != nil {
			method += strings.ToUpper(mode.Str)
		}
	}
	cmd := words.CommandNamed(method)
	op := Op{Verb: cmd.Verb, Medium: Redis, Queued: queued}
	ctx, at := argument(c, ir.Context)
	if op.Args = c.Args[at+1:]; len(op.Args) == 0 {
		return Op{}, false
	}
	if !queued {
		op.Context = ctx
	}
	op.Name = op.Args[0]
	ttl, _ := argument(c, ir.Duration)
	if options != nil {
		ttl = options.Own(ir.Qualify(path, "SetArgs.TTL"))
	}
	if ttl != nil {
		op.TTL = max(ttl.Most(), 0)
	}
	op.Results = func(o Outcome) []*value {
		reply, err := cmd.Present, engine.Zero
		if o == Absent {
			reply = cmd.Absent
		}
		data := engine.Number(float64(max(reply, 0)))
		switch reply {
		case words.Null:
			err = engine.Text("redis: nil").Boxed(ir.Qualify(path+"/internal/proto", "RedisError"))
		case words.Text:
			data = unknown(c, replyData).NotZero()
		}
		return []*value{newReply(c, o, data, data, err)}
	}
	return op, true
}
