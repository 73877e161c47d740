package brokers

import (
	"context"
	"errors"
	"time"

	"github.com/IBM/sarama"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nuid"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"

	"example.com/libraries/api"
)

func Sarama(ctx context.Context, brokers []string) (err error) {
	p, _ := sarama.NewSyncProducer(brokers, sarama.NewConfig())
	for range 3 {
		if _, _, err = p.SendMessage(&sarama.ProducerMessage{Topic: "a"}); err == nil { // want nestedretry nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func SaramaOnce(ctx context.Context, brokers []string, id []byte) (err error) {
	cfg := sarama.NewConfig()
	cfg.Producer.Retry.Max = 0
	p, _ := sarama.NewSyncProducer(brokers, cfg)
	for range 3 {
		if _, _, err = p.SendMessage(&sarama.ProducerMessage{Headers: []sarama.RecordHeader{{Key: []byte("id"), Value: id}}}); err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func SaramaDial(brokers []string) sarama.SyncProducer {
	for { // want unboundedloop
		if p, err := sarama.NewSyncProducer(brokers, nil); err == nil {
			return p
		}
		time.Sleep(time.Second) // want fixeddelay
	}
}

func Kafka(ctx context.Context) (err error) {
	w := &kafka.Writer{Topic: "a"}
	for range 3 {
		if err = w.WriteMessages(ctx, kafka.Message{}); err == nil { // want nestedretry nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func KafkaOnce(ctx context.Context) (err error) {
	w := kafka.NewWriter(kafka.WriterConfig{MaxAttempts: 1})
	for range 3 {
		if err = w.WriteMessages(ctx, kafka.Message{}); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Franz(broker string) error {
	c, _ := kgo.NewClient(kgo.SeedBrokers(broker)) // want unboundedloop
	return c.ProduceSync(context.Background(), &kgo.Record{}).FirstErr()
}

func FranzBounded(ctx context.Context) {
	c, _ := kgo.NewClient()
	c.ProduceSync(ctx, &kgo.Record{})
	c, _ = kgo.NewClient(kgo.RecordDeliveryTimeout(time.Minute))
	c.ProduceSync(context.Background(), &kgo.Record{})
	c, _ = kgo.NewClient(kgo.RecordRetries(5))
	c.ProduceSync(context.Background(), &kgo.Record{})
}

func NoMessageID(ctx context.Context, js jetstream.JetStream) (err error) {
	for range 3 {
		if _, err = js.Publish(ctx, "a", nil); err == nil { // want nestedretry nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func MessageIDPerAttempt(ctx context.Context, js nats.JetStreamContext) (err error) {
	for range 3 {
		if _, err = js.Publish("a", nil, nats.MsgId(nuid.Next()), nats.RetryAttempts(0)); err == nil { // want keyinloop
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func MessageIDInHeader(ctx context.Context, js jetstream.JetStream) (err error) {
	m := nats.NewMsg("a")
	m.Header.Set(jetstream.MsgIDHeader, nuid.Next())
	for range 3 {
		if _, err = js.PublishMsg(ctx, m, jetstream.WithRetryAttempts(0)); err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func NextMessage(sub *nats.Subscription) (*nats.Msg, error) {
	for {
		if m, err := sub.NextMsg(time.Second); err != nats.ErrTimeout {
			return m, err
		}
	}
}

func RequestAgain(nc *nats.Conn) (*nats.Msg, error) {
	for { // want unboundedloop fixeddelay
		if m, err := nc.Request("a", nil, time.Second); !errors.Is(err, nats.ErrTimeout) {
			return m, err
		}
	}
}

func AMQP(ctx context.Context, ch *amqp.Channel) (err error) {
	for range 3 {
		if err = ch.PublishWithContext(ctx, "", "a", false, false, amqp.Publishing{}); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func AMQPWithID(ctx context.Context, ch *amqp.Channel, id string) (err error) {
	for range 3 {
		if err = ch.PublishWithContext(ctx, "", "a", false, false, amqp.Publishing{MessageId: id}); err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Fetch(sub *nats.Subscription) ([]*nats.Msg, error) {
	for {
		m, err := sub.Fetch(10)
		if errors.Is(err, nats.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
			continue
		}
		return m, err
	}
}

func KeyInKafkaHeader(ctx context.Context, p sarama.SyncProducer) (err error) {
	for range 3 {
		m := &sarama.ProducerMessage{Headers: []sarama.RecordHeader{{Key: []byte("idempotency-key"), Value: []byte(nuid.Next())}}} // want keyinloop
		if _, _, err = p.SendMessage(m); err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}
