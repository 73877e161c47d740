package ids

import (
	"context"

	gofrs "github.com/gofrs/uuid/v5"
	"github.com/lithammer/shortuuid/v4"
	"github.com/oklog/ulid/v2"
	"github.com/retrylint/retrylint/retrykit"

	"example.com/libraries/api"
)

func Generators(ctx context.Context, url string, g gofrs.Generator, ms uint64) {
	_ = api.Thrice(ctx, func() error { return api.ChargeWithKey(ctx, url, shortuuid.NewWithAlphabet("0123456789")) }) // want keyinloop retry4xx
	_ = api.Thrice(ctx, func() error { return api.ChargeWithKey(ctx, url, gofrs.Must(g.NewV4()).String()) })          // want keyinloop retry4xx
	_ = api.Thrice(ctx, func() error { return api.ChargeWithKey(ctx, url, retrykit.NewKey()) })                       // want keyinloop retry4xx
	_ = api.Thrice(ctx, func() error { return api.ChargeWithKey(ctx, url, "order-"+ulid.MustNew(ms, nil).String()) }) // want retry4xx
}
