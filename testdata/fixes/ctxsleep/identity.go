package ctxsleep

import (
	"context"
	"errors"
	"fmt"
	"time"
)

var ErrBusy = errors.New("busy")

func OwnCheck(ctx context.Context, url string) error {
	for {
		select {
		case <-ctx.Done():
			return ErrBusy
		default:
			if ping(ctx, url) == nil {
				return nil
			}
			time.Sleep(pause())
		}
	}
}

func OwnError(ctx context.Context, url string) error {
	for range 4 {
		if ping(ctx, url) == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return ErrBusy
}

type gaveUp struct{ error }

func WrappedAfterwards(ctx context.Context, url string) (err error) {
	for range 4 {
		if err = ping(ctx, url); err == nil {
			break
		}
		time.Sleep(pause())
	}
	if err != nil {
		err = gaveUp{err}
	}
	return err
}

func NoIdentity(ctx context.Context, url string) error {
	for range 4 {
		if ping(ctx, url) == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return fmt.Errorf("no answer from %s", url)
}

func OwnErrorAfterSuccess(ctx context.Context, url string) (err error) {
	for range 4 {
		if err = ping(ctx, url); err == nil {
			break
		}
		time.Sleep(pause())
	}
	if err != nil {
		return err
	}
	if time.Now().IsZero() {
		return ErrBusy
	}
	return nil
}
