package stamped

import (
	"context"

	"example.com/known/stamped/retrykit"
	"example.com/known/web"
)

func Pay(ctx context.Context, url string) error {
	return retrykit.Do(ctx, nil, func(context.Context) error { return web.Post(url+"/v1/charges", nil) }) // want `\(nokey\)`
}
