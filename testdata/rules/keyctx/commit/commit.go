// The second call on the interface that takes the key saves it.
package commit

import (
	"context"
	"net/http"
)

type Keeper interface {
	Begin(ctx context.Context, key string) (bool, error)
	Commit(ctx context.Context, key string, body []byte) error
}

func H(k Keeper, pay func(context.Context) ([]byte, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, key := r.Context(), r.Header.Get("Idempotency-Key")
		if fresh, err := k.Begin(ctx, key); err != nil || !fresh {
			w.WriteHeader(409)
			return
		}
		body, err := pay(ctx)
		if err != nil {
			w.WriteHeader(500)
			return
		}
		_ = k.Commit(ctx, key, body) // want `is saved`
	}
}
