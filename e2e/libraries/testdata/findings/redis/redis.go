package redis

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/libraries/api"
)

func Counter(ctx context.Context, addr string) (err error) {
	rdb := redis.NewClient(&redis.Options{Addr: addr})
	for range 3 {
		if err = rdb.Incr(ctx, "visits").Err(); err == nil { // want nokey nestedretry
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func NoOwnRetries(ctx context.Context, addr string) (err error) {
	rdb := redis.NewClient(&redis.Options{Addr: addr, MaxRetries: -1})
	for range 3 {
		if _, err = rdb.Get(ctx, "visits").Result(); err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func CallersClient(ctx context.Context, rdb redis.UniversalClient) (err error) {
	for range 3 {
		if err = rdb.LPush(ctx, "jobs", "a").Err(); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

type cache struct{ rdb redis.Cmdable }

func newCache(addr string) *cache { return &cache{redis.NewClient(&redis.Options{Addr: addr})} }

func (c *cache) Set(ctx context.Context) (err error) {
	for range 3 {
		if err = c.rdb.Set(ctx, "a", "b", 0).Err(); err == nil { // want nestedretry
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Pop(rdb *redis.Client) ([]string, error) {
	for {
		if job, err := rdb.BLPop(context.Background(), time.Second, "jobs").Result(); err != redis.Nil {
			return job, err
		}
	}
}

func Lock(ctx context.Context, rdb *redis.Client) error {
	for {
		if won, err := rdb.SetNX(ctx, "lock", 1, time.Minute).Result(); won || err != nil {
			return err
		}
		time.Sleep(time.Second)
	}
}

func Conflict(rdb *redis.Client, update func(*redis.Tx) error) error {
	for { // want unboundedloop
		if err := rdb.Watch(context.Background(), update, "a"); !errors.Is(err, redis.TxFailedErr) {
			return err
		}
		time.Sleep(time.Second) // want fixeddelay
	}
}

func EntryWithID(ctx context.Context, c *redis.Client, id string) (err error) {
	for range 3 {
		if _, err = c.XAdd(ctx, &redis.XAddArgs{Stream: "a", ID: id}).Result(); err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Pipeline(ctx context.Context, c *redis.Client) (err error) {
	for range 3 {
		p := c.TxPipeline()
		p.Incr(ctx, "a")
		p.Expire(ctx, "a", time.Hour)
		if _, err = p.Exec(ctx); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Pipelined(ctx context.Context, c *redis.Client) (err error) {
	for range 3 {
		_, err = c.Pipelined(ctx, func(p redis.Pipeliner) error { return p.RPush(ctx, "a", 1).Err() }) // want nokey
		if err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func ByName(ctx context.Context, rdb *redis.Client) (err error) {
	for range 3 {
		if err = rdb.Do(ctx, "INCR", "visits").Err(); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func ReadByName(ctx context.Context, rdb *redis.Client) (err error) {
	for range 3 {
		if err = rdb.Do(ctx, "GET", "visits").Err(); err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}
