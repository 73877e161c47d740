// Package service shows the fault by itself, and so answers for it.
package service

import "sync"

type Order struct{ IdempotencyKey string }

type Orders struct {
	keys  sync.Map
	Place func() error
}

func (o *Orders) Create(order Order) error {
	if _, dup := o.keys.LoadOrStore(order.IdempotencyKey, true); dup { // want `stays marked`
		return nil
	}
	return o.Place()
}
