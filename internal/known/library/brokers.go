package library

// sarama's idempotent producer drops the duplicates of its own attempts, and not those of a loop around it.
func sarama() *Library {
	return &Library{
		Name:    "sarama",
		Paths:   []string{"github.com/IBM/sarama", "github.com/Shopify/sarama"},
		Service: &Service{Set: Knobs{RetryOn: Text(network), Wait: 100 * millisecond}},
		Calls: Calls{
			"NewConfig":                    Return{Empty{}},
			"NewSyncProducer NewClient":    Connect{Builtin: Const(4), Limit: Retries{Field{Arg(1), "Producer.Retry.Max"}}},
			"NewSyncProducerFromClient":    Connect{Builtin: Const(4), Limit: Arg(0)},
			"SyncProducer.SendMessage{,s}": Operate{Effect: Write, Set: Knobs{Extras: Field{Arg(1), "Headers"}}},
		},
	}
}

func kafkaGo() *Library {
	return &Library{
		Name:    "kafka-go",
		Paths:   []string{"github.com/segmentio/kafka-go"},
		Service: &Service{},
		Calls: Calls{
			"NewWriter": Connect{Limit: Field{Arg(0), "MaxAttempts"}},
			"Writer.WriteMessages": Operate{Effect: Write, Set: Knobs{
				Builtin: Const(10), Limit: Field{receiver, "MaxAttempts"}, RetryOn: Text(network),
				Wait: 100 * millisecond, Factor: Const(4), Ceiling: second, Extras: Field{last, "Headers"},
			}},
			"Reader.{Read,Fetch}Message": Operate{Effect: Receive},
			"Conn.WriteMessages":         Operate{Effect: Write, Set: Knobs{Extras: Field{last, "Headers"}}},
		},
	}
}

// franz tries a record for ever, and has the broker drop the duplicates.
func franz() *Library {
	return &Library{
		Name:    "franz-go",
		Paths:   []string{"github.com/twmb/franz-go"},
		Service: &Service{Persists: true},
		Calls: Calls{
			"pkg/kgo.NewClient": Connect{
				Options: options, Repeat: OnFailure, Endless: on, RetryOn: Text(network),
				Wait: 300 * millisecond, Factor: Const(2), Ceiling: 5 * second, Shortens: Always,
			},
			"pkg/kgo.RecordRetries":         option(Knobs{Limit: Or{Arg(0), Const(1)}}),
			"pkg/kgo.RecordDeliveryTimeout": option(Knobs{Elapsed: Arg(0)}),
			"pkg/kgo.RetryBackoffFn":        option(Knobs{Pacer: Arg(0)}),
			"pkg/kgo.*":                     Option{},
			"pkg/kgo.Client.ProduceSync":    Operate{Lazy: true, Set: Knobs{Extras: Field{last, "Headers"}}},
		},
	}
}

// nats leaves out a plain Publish, which only fills a buffer. Its ErrTimeout ends an empty wait for a message, too.
func nats() *Library {
	const streams = "{JetStream,JetStreamContext,jetstream.JetStream,jetstream.Publisher}"
	return &Library{
		Name:  "NATS",
		Paths: []string{"github.com/nats-io/nats.go"},
		Service: &Service{Key: "Nats-Msg-Id", Errors: []Error{
			{On: "timeout", Is: "ErrTimeout"}, {On: "refused", Is: "ErrNoResponders"},
		}},
		Calls: Calls{
			streams + ".Publish{,Msg}": Operate{Effect: Write, Set: Knobs{
				Options: options, Builtin: Const(3), RetryOn: Text("refused"), Wait: 250 * millisecond,
			}},
			"Subscription.{NextMsg,NextMsgWithContext,Fetch} jetstream.{Consumer,MessagesContext}.Next": Operate{Effect: Receive},
			"Conn.Request{,Msg}{,WithContext}":                                                     Operate{},
			"MsgId jetstream.WithMsgID":                                                            option(Knobs{Key: Arg(0)}),
			"RetryAttempts jetstream.WithRetryAttempts":                                            option(Knobs{Limit: Retries{Arg(0)}}),
			"ExpectLast* jetstream.WithExpectLast*":                                                option(Knobs{Extras: on}),
			"AckWait Context ExpectStream RetryWait jetstream.With{ExpectStream,RetryWait,MsgTTL}": Option{},
			"Header.{Set,Add}":                                                                     Put{Name: Arg(1), Value: Arg(2)},
			"ErrTimeout jetstream.ErrNoMessages":                                                   NothingYet{},
		},
	}
}

func amqp() *Library {
	return &Library{
		Name:    "AMQP",
		Paths:   []string{"github.com/rabbitmq/amqp091-go", "github.com/streadway/amqp"},
		Service: &Service{Key: "MessageId"},
		Calls:   Calls{"Channel.Publish*": Operate{Effect: Write, Set: Knobs{Key: Field{last, "MessageId"}}}},
	}
}
