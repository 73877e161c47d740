// A consumer marks the message, and asks for it again when the work fails.
package nack

import ()

type Delivery interface {
	MessageID() string
	Body() []byte
	Ack() error
	Nack(requeue bool) error
}

func Consume(deliveries <-chan Delivery, index func([]byte) error) {
	seen := make(map[string]bool)
	for d := range deliveries {
		if seen[d.MessageID()] {
			_ = d.Ack()
			continue
		}
		seen[d.MessageID()] = true // want `stays marked`
		if err := index(d.Body()); err != nil {
			_ = d.Nack(true)
			continue
		}
		_ = d.Ack()
	}
}
