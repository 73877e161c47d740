package stripe

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/stripe/stripe-go/v85"
	"github.com/stripe/stripe-go/v85/paymentintent"
)

func charge(cents int64) (err error) {
	for range 3 {
		params := &stripe.PaymentIntentParams{Amount: stripe.Int64(cents)}
		_, err = paymentintent.New(params) // want nestedretry
		var refusal *stripe.Error
		if err == nil || errors.As(err, &refusal) && refusal.HTTPStatusCode < 500 {
			break
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}
