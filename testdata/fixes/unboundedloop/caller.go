package unboundedloop

import (
	"context"

	"example.com/fixes/unboundedloop/sdk"
)

func InAnotherPackage(addr string) error {
	return sdk.Reach(context.Background(), addr)
}

// Service would be stopped by a deadline.
func Service(addr string) error {
	return sdk.Serve(context.Background(), addr) // no fix
}
