package unboundedloop

import (
	"context"
	"net"
	"time"

	"example.com/rules/unboundedloop/persist"
)

func limitLeftAtZero(u string) error {
	return persist.Policy{Wait: time.Second}.Do(func() error { return fetch(u) }) // want "for as long as"
}

func limitSet(u string) error {
	return persist.Policy{Max: 3, Wait: time.Second}.Do(func() error { return fetch(u) })
}

func callerOfEndlessHelper(addr string) net.Conn {
	return persist.Get(func() (net.Conn, error) { return net.Dial("tcp", addr) })
}

func endlessContextHandedOver(u string) error {
	return persist.Until(context.TODO(), func() error { return fetch(u) }) // want "for as long as"
}

func deadlineHandedOver(u string) error {
	ctx, cancel := context.WithTimeout(context.TODO(), time.Minute)
	defer cancel()
	return persist.Until(ctx, func() error { return fetch(u) })
}
