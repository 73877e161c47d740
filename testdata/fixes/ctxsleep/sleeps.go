package ctxsleep

import (
	"context"
	"net/http"
	"time"
)

func Sleep(ctx context.Context, url string) (err error) {
	for range 4 {
		if err = ping(ctx, url); err == nil {
			return nil
		}
		time.Sleep(pause() + time.Second) // let it recover
	}
	return err
}

func Receive(ctx context.Context, url string) (err error) {
	for range 4 {
		if err = ping(ctx, url); err == nil {
			return nil
		}
		<-time.After(pause())
	}
	return err
}

// PerAttempt has a context that has ended by the time of the wait.
func PerAttempt(parent context.Context, url string) (err error) {
	for range 4 {
		ctx, cancel := context.WithTimeout(parent, time.Second)
		err = ping(ctx, url)
		cancel()
		if err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return err
}

func NoErrorResult(ctx context.Context, url string) bool {
	for range 4 {
		if ping(ctx, url) == nil {
			return true
		}
		<-time.After(pause())
	}
	return false
}

func OfRequest(req *http.Request) (resp *http.Response, err error) {
	for range 4 {
		if resp, err = client.Do(req); err == nil {
			return resp, nil
		}
		time.Sleep(pause())
	}
	return nil, err
}

func Shadowed(ctx context.Context, url string) (err error) {
	for range 4 {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		err = ping(ctx, url)
		cancel()
		if err == nil {
			return nil
		}
		time.Sleep(pause()) // no fix
	}
	return err
}

func rest() { time.Sleep(pause()) }

func InHelper(ctx context.Context, url string) (err error) {
	for range 4 {
		if err = ping(ctx, url); err == nil {
			return nil
		}
		rest() // no fix
	}
	return err
}

func WatchesItself(ctx context.Context, url string) bool {
	for ctx.Err() == nil {
		if ping(ctx, url) == nil {
			return true
		}
		time.Sleep(pause())
	}
	return false
}

func NoResults(ctx context.Context, url string) {
	for ping(ctx, url) != nil {
		time.Sleep(pause())
	}
}
