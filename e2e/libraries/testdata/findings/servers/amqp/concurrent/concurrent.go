// Each delivery has a goroutine.
package concurrent

import (
	"context"
	"time"

	"github.com/rabbitmq/amqp091-go"
	"github.com/redis/go-redis/v9"
)

type C struct {
	rdb  *redis.Client
	send func([]byte) error
}

func (c *C) Run(ctx context.Context, in <-chan amqp091.Delivery) {
	for d := range in {
		go c.handle(ctx, d)
	}
}

func (c *C) handle(ctx context.Context, d amqp091.Delivery) {
	key := "processed:" + d.MessageId
	if n, _ := c.rdb.Exists(ctx, key).Result(); n > 0 { // want keyrace
		d.Ack(false)
		return
	}
	if err := c.send(d.Body); err != nil {
		d.Nack(false, true)
		return
	}
	c.rdb.Set(ctx, key, 1, time.Hour)
	d.Ack(false)
}
