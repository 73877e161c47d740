// The message's own method asks for it again.
package ownnack

import (
	"sync"
)

type Message struct {
	ID      string
	verdict chan bool
}

func (m *Message) Ack() { m.verdict <- true }

func (m *Message) Nack() { m.verdict <- false }

type Consumer struct {
	seen    sync.Map
	Deliver func(*Message) error
}

func (c *Consumer) OnMessage(m *Message) {
	if _, dup := c.seen.LoadOrStore(m.ID, true); dup { // want `stays marked`
		m.Ack()
		return
	}
	if c.Deliver(m) != nil {
		m.Nack()
		return
	}
	m.Ack()
}
