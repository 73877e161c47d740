// The message that comes again after a Nack is taken for a duplicate.
package claim

import (
	"context"
	"time"

	"github.com/rabbitmq/amqp091-go"
	"github.com/redis/go-redis/v9"
)

func Run(ctx context.Context, rdb *redis.Client, ch *amqp091.Channel, send func([]byte) error) error {
	in, err := ch.Consume("mail", "", false, false, false, false, nil)
	if err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case d := <-in:
			if ok, _ := rdb.SetNX(ctx, "dedup:"+d.MessageId, 1, time.Hour).Result(); !ok { // want keyearly
				d.Ack(false)
				continue
			}
			if err := send(d.Body); err != nil {
				d.Nack(false, true)
				continue
			}
			d.Ack(false)
		}
	}
}
