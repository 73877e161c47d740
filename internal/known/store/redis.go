package store

import (
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

func isRedis(path string) bool {
	return strings.HasPrefix(path, "github.com/redis/go-redis") || strings.HasPrefix(path, "github.com/go-redis/redis/") || path == "github.com/go-redis/redis"
}

// A command is one of Redis, with its reply where the entry is absent and present.
type command struct {
	names           string
	verb            Verb
	absent, present float64
}

// These stand for the replies that are no number.
const (
	null = -1 - iota
	text
)

var commands = []command{
	{" Get GetEx HGet ZScore ", Read, null, text},
	{" HGetAll ", Read, 0, text},
	{" Exists HExists SIsMember ", Read, 0, 1},
	{" SetNX HSetNX MSetNX SAdd ZAddNX ", Claim, 1, 0},
	{" SetArgsNX ", Claim, text, null},
	{" Incr ", Claim, 1, 2},
	{" GetSet ", Claim, null, text},
	{" Set SetEx SetEX HSet HMSet ZAdd ", Write, text, text},
	{" Del Unlink HDel SRem ZRem GetDel ", Delete, 0, 1},
	{" Expire PExpire ExpireNX ", Expire, 1, 1},
}

func redis(c *engine.Call, path string) (Op, bool) {
	method, queued := ir.Last(c.Name), strings.Contains(c.Name, "Pipeline")
	if queued && method == "Exec" && len(c.Args) == 2 {
		return Op{Verb: Flush, Medium: Redis, Context: c.Args[1]}, true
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
	cmd := command{verb: Opaque, absent: text, present: text}
	for _, known := range commands {
		if strings.Contains(known.names, " "+method+" ") {
			cmd = known
		}
	}
	op := Op{Verb: cmd.verb, Medium: Redis, Queued: queued}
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
		reply, err := cmd.present, engine.Zero
		if o == Absent {
			reply = cmd.absent
		}
		data := engine.Number(max(reply, 0))
		switch reply {
		case null:
			err = engine.Text("redis: nil").Boxed(ir.Qualify(path+"/internal/proto", "RedisError"))
		case text:
			data = unknown(c, replyData).NotZero()
		}
		return []*value{newReply(c, o, data, data, err)}
	}
	return op, true
}
