package known

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

func aws2Adapter() adapter {
	return adapter{
		calls: libraryFuncs{
			"*APIError.ErrorCode":  computes(awsErrorCode),
			"*APIError.ErrorFault": computes(awsErrorFault),
		},
		connect: connectAWS2,
		describe: func(c libraryCall, _ *value, op *Op) {
			// The SDK leaves its token in the input, so a retry that sends the same input again has the same token.
			if token := fillToken(c, op.Request); token != nil {
				c.Set(c.State, c.keyHolder(), c.Sig.Key, token)
			}
			spareFIFO(c, op.Request)
		},
	}
}

// connectAWS2 reads the settings of a client or of a retryer. Both are a struct that functions may change:
//
//	sqs.NewFromConfig(cfg, func(o *sqs.Options) { o.RetryMaxAttempts = 1 })
//	retry.NewStandard(func(o *retry.StandardOptions) { o.MaxAttempts = 5 })
func connectAWS2(c libraryCall, client *value) {
	switch {
	case ir.Last(c.Name) == "NewStandard":
		c.set(client, lib.Limit, c.field(c.configured(engine.Zero, c.arg(-1)), "MaxAttempts"))
	case strings.HasPrefix(c.row.Dir, "service/"):
		settings := c.configured(c.arg(0), c.arg(-1))
		limit := firstSet(c.fieldAt(settings, "RetryMaxAttempts"), c.fieldAt(settings, "Retryer"))
		c.set(client, lib.Limit, cmp.Or(limit, engine.Zero))
		c.set(client, lib.Bound, c.field(settings, "HTTPClient"))
	}
}

// configured returns the address of a copy of a struct, once each function in a list has been given that address.
// If one of the functions is out of sight, the result is unknown.
func (c libraryCall) configured(settings, funcs *value) *value {
	copied := c.Alloc(c.State, c.Site, "settings", settings)
	for _, fn := range c.items(funcs) {
		out := c.as("apply", new(ir.Signature)).on(c.State.Clone()).Apply(fn, []*value{copied})
		if fn.Kind != engine.Function || len(out) == 0 {
			return c.Fresh(c.Site, engine.Hidden)
		}
		after := c.MergeAll(out)
		c.State.Recall(after)
		c.Store(c.State, copied, c.Peek(after, copied))
	}
	return copied
}

func aws1Adapter() adapter {
	return adapter{
		calls:   libraryFuncs{"aws/awserr.*.Code": computes(awsErrorCode)},
		connect: connectAWS1,
		describe: func(c libraryCall, _ *value, op *Op) {
			fillToken(c, op.Request) // the token is not kept, so each call has another
			spareFIFO(c, op.Request)
		},
	}
}

// connectAWS1 reads the aws.Config of a session or of a client. What a client's config leaves unset, its session's gives.
func connectAWS1(c libraryCall, client *value) {
	config, session := c.arg(-1), engine.Zero
	if ir.Last(c.Name) == "NewSessionWithOptions" {
		config = c.field(config, "Config")
	}
	if strings.HasPrefix(c.row.Dir, "service/") {
		session = c.arg(0)
	}
	retries := c.fieldAt(config, "MaxRetries")
	if retries != nil && c.pointee(retries).Num < 0 {
		retries = nil // it is aws.UseServiceDefaultRetries
	}
	c.set(client, lib.Limit, cmp.Or(firstSet(c.attemptsFor(retries), c.fieldAt(config, "Retryer")), session))
	c.set(client, lib.Bound, cmp.Or(firstSet(c.fieldAt(config, "HTTPClient")), session))
}

// fillToken gives a request the random token that the SDK makes for an input whose token is empty. It returns that token, or nil.
func fillToken(c libraryCall, req *Request) *value {
	name, input := ir.Last(c.Sig.Key), c.keyHolder()
	if !lib.Matches("ClientToken ClientRequestToken IdempotencyToken", name) || input == nil {
		return nil
	}
	if slices.Contains(req.Methods, readMethod) || !c.Get(c.State, input, c.Sig.Key).IsZero() {
		return nil
	}
	token := c.randomValue()
	if req.Key == nil {
		req.Key = describeKey(&engine.Key{Name: name, Value: token, Set: c.Site}, isKey)
		req.Methods, req.Unsure = []string{writeMethod}, false
	}
	return token
}

// spareFIFO knows that a FIFO queue or topic never takes a message twice. If the message
// has no MessageDeduplicationId, the server drops a second one by its content, or refuses both.
func spareFIFO(c libraryCall, req *Request) {
	for input, t := range c.sent() {
		if !strings.HasSuffix(t.Name, "Input") || !engine.Closed(c.pointee(input)) {
			continue
		}
		address := cmp.Or(firstSet(c.fieldAt(input, "QueueUrl"), c.fieldAt(input, "TopicArn")), engine.Zero)
		name := c.pointee(address).Text()
		// Where the name is not known, a message group says that the queue is most likely one of these.
		mayBeFIFO := strings.HasSuffix(name, words.Hole) && !c.field(input, "MessageGroupId").IsZero()
		req.Conditional = strings.HasSuffix(name, ".fifo")
		req.Unsure = req.Unsure || mayBeFIFO
	}
}

// awsErrorCode returns the service's name for the failure in an error, such as "ThrottlingException".
func awsErrorCode(c libraryCall) *value {
	if found, is := c.ownFailureIn(c.arg(0)); is == engine.Yes {
		for _, f := range found.Fields {
			if bareName(f) == "Code" {
				return f.Value
			}
		}
	}
	return c.unknownDetail()
}

// awsErrorFault returns whose fault a failure is, as a smithy.ErrorFault.
func awsErrorFault(c libraryCall) *value {
	const faultServer, faultClient = 1, 2
	if _, is := c.ownFailureIn(c.arg(0)); is != engine.Yes {
		return c.unknownDetail()
	}
	faults := map[int]float64{5: faultServer, 4: faultClient}
	return engine.Number(faults[c.stage().Outcome.Status/100]).Tainted(engine.Reply)
}
