package keyctx

import (
	"context"
	"log"
	"net/http"
)

// A Store keeps the status of each keyed request.
type Store interface {
	Reserve(ctx context.Context, key string) (bool, error)
	Complete(ctx context.Context, key string, status int) error
}

func Plain(store Store, work func() error, w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get("Idempotency-Key")
	if mine, err := store.Reserve(r.Context(), key); err != nil || !mine {
		return
	}
	if err := work(); err != nil {
		_ = store.Complete(r.Context(), key, http.StatusBadGateway)
		return
	}
	if err := store.Complete(r.Context(), key, http.StatusOK); err != nil {
		log.Print(err)
	}
}

func ThroughHelper(store Store, work func() error, w http.ResponseWriter, r *http.Request) {
	ctx, key := r.Context(), r.Header.Get("Idempotency-Key")
	if mine, _ := store.Reserve(ctx, key); mine {
		err := work()
		remember(ctx, store, key, err)
	}
}

func InClosure(store Store, work func() error, w http.ResponseWriter, r *http.Request) {
	ctx, key := r.Context(), r.Header.Get("Idempotency-Key")
	if mine, _ := store.Reserve(ctx, key); !mine {
		return
	}
	var err error
	defer func() {
		remember(ctx, store, key, err)
	}()
	err = work()
}

func Deferred(store Store, work func() error, w http.ResponseWriter, r *http.Request) {
	ctx, key := r.Context(), r.Header.Get("Idempotency-Key")
	if mine, _ := store.Reserve(ctx, key); !mine {
		return
	}
	defer store.Complete(ctx, key, http.StatusOK) // no fix
	_ = work()
}

func remember(ctx context.Context, store Store, key string, failure error) {
	status := http.StatusOK
	if failure != nil {
		status = http.StatusBadGateway
	}
	_ = store.Complete(ctx, key, status)
}

// WorkInArgument would spend the timeout on the work.
func WorkInArgument(store Store, work func() error, w http.ResponseWriter, r *http.Request) {
	ctx, key := r.Context(), r.Header.Get("Idempotency-Key")
	if mine, _ := store.Reserve(ctx, key); mine {
		remember(ctx, store, key, work()) // no fix
	}
}
