// Package service is racy only once a handler calls it.
package service

import "sync"

type Order struct{ IdempotencyKey string }

type Orders struct {
	keys  sync.Map
	Place func() error
}

func (o *Orders) Create(order Order) error {
	if _, dup := o.keys.Load(order.IdempotencyKey); dup {
		return nil
	}
	if err := o.Place(); err != nil {
		return err
	}
	o.keys.Store(order.IdempotencyKey, true)
	return nil
}
