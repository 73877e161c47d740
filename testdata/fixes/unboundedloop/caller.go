package unboundedloop

import (
	"context"

	"example.com/fixes/unboundedloop/sdk"
)

func InAnotherPackage(addr string) error {
	return sdk.Reach(context.Background(), addr)
}
