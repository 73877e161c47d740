package brokers

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/libraries/api"
)

func Async(ctx context.Context) error {
	writer := &kafka.Writer{Topic: "orders", Async: true}
	return api.Thrice(ctx, func() error { return writer.WriteMessages(ctx, kafka.Message{Value: []byte("x")}) })
}

func Abandoned(ctx context.Context) error {
	client, _ := kgo.NewClient(kgo.AllowIdempotentProduceCancellation(), kgo.RecordDeliveryTimeout(time.Second))
	return api.Thrice(ctx, func() error {
		return client.ProduceSync(ctx, &kgo.Record{Value: []byte("x")}).FirstErr() // want nokey nestedretry
	})
}

func AckWait(ctx context.Context, js nats.JetStreamContext) error {
	return api.Thrice(ctx, func() error {
		_, err := js.Publish("orders", nil, nats.AckWait(time.Second)) // want nokey nestedretry
		return err
	})
}

func NoStream(ctx context.Context, js jetstream.JetStream) (err error) {
	for range 3 {
		if _, err = js.Publish(ctx, "orders", nil); !errors.Is(err, jetstream.ErrNoStreamResponse) { // want nestedretry
			break
		}
		api.Pause(ctx)
	}
	return err
}

// A publish never returns ErrNoResponders, so this loop cannot turn.
func NoResponders(js nats.JetStreamContext) (err error) {
	for range 3 {
		if _, err = js.Publish("orders", nil); !errors.Is(err, nats.ErrNoResponders) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
