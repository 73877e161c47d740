package ctxsleep

import (
	"context"
	"time"
)

// OnlyUseOfTime must not leave the import unused.
func OnlyUseOfTime(ctx context.Context, url string) (err error) {
	for range 4 {
		if err = ping(ctx, url); err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return err
}
