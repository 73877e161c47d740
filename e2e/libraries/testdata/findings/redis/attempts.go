package redis

import (
	"context"

	v7 "github.com/go-redis/redis/v7"
	redigo "github.com/gomodule/redigo/redis"
	"github.com/redis/go-redis/v9"

	"example.com/libraries/api"
)

func OwnAttempts(ctx context.Context, addr string) {
	old := v7.NewClient(&v7.Options{Addr: addr})
	_ = api.Thrice(ctx, func() error { return old.Set("colour", "red", 0).Err() })

	ring := redis.NewRing(&redis.RingOptions{})
	_ = api.Thrice(ctx, func() error { return ring.Set(ctx, "colour", "red", 0).Err() }) // want nestedretry

	cluster := redis.NewClusterClient(&redis.ClusterOptions{})
	_ = api.Thrice(ctx, func() error { return cluster.Set(ctx, "colour", "red", 0).Err() }) // want nestedretry

	client := redis.NewClient(&redis.Options{Addr: addr})
	_ = api.Thrice(ctx, func() error {
		_, err := client.Pipelined(ctx, func(p redis.Pipeliner) error { return p.Set(ctx, "colour", "red", 0).Err() }) // want nestedretry
		return err
	})
	_ = api.Thrice(ctx, func() error {
		pipeline := client.Pipeline()
		pipeline.Incr(ctx, "visits")
		_, err := pipeline.Exec(ctx) // want nestedretry nokey
		return err
	})
}

func Redigo(ctx context.Context, conn redigo.Conn) {
	_ = api.Thrice(ctx, func() error {
		_, err := redigo.Int(conn.Do("INCR", "visits")) // want nokey
		return err
	})
	_ = api.Thrice(ctx, func() error {
		_, err := conn.Do("SET", "colour", "red")
		return err
	})
}
