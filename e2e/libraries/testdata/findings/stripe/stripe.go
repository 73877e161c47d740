package stripe

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/stripe/stripe-go/v85"
	"github.com/stripe/stripe-go/v85/paymentintent"
)

func again(err error) bool {
	var refusal *stripe.Error
	if err == nil || errors.As(err, &refusal) && refusal.HTTPStatusCode < 500 {
		return false
	}
	time.Sleep(rand.N(time.Second))
	return true
}

func keyPerCall(cents int64) (err error) {
	params := &stripe.PaymentIntentParams{Amount: stripe.Int64(cents)}
	params.AddMetadata("shop", "tea")
	for range 3 {
		if _, err = paymentintent.New(params); !again(err) { // want keyinloop nestedretry
			break
		}
	}
	return err
}

func keyOnce(cents int64) (err error) {
	params := &stripe.PaymentIntentParams{Amount: stripe.Int64(cents)}
	params.SetIdempotencyKey(stripe.NewIdempotencyKey())
	for range 3 {
		if _, err = paymentintent.New(params); !again(err) { // want nestedretry
			break
		}
	}
	return err
}

func keyInField(order string) (err error) {
	for range 3 {
		params := &stripe.PaymentIntentParams{Params: stripe.Params{IdempotencyKey: stripe.String(order)}}
		if _, err = paymentintent.New(params); !again(err) { // want nestedretry
			break
		}
	}
	return err
}

func keyPerTurn() (err error) {
	for range 3 {
		params := &stripe.PaymentIntentParams{}
		params.SetIdempotencyKey(stripe.NewIdempotencyKey()) // want keyinloop
		if _, err = paymentintent.New(params); !again(err) { // want nestedretry
			break
		}
	}
	return err
}

func CallersParams(params *stripe.PaymentIntentParams) (err error) {
	for range 3 {
		if _, err = paymentintent.New(params); !again(err) { // want nestedretry
			break
		}
	}
	return err
}

func byClient(sc *stripe.Client) (err error) {
	for range 3 {
		if _, err = sc.V1Customers.Create(context.Background(), &stripe.CustomerCreateParams{}); !again(err) { // want keyinloop
			break
		}
	}
	return err
}

func read(id string) (err error) {
	for range 3 {
		if _, err = paymentintent.Get(id, &stripe.PaymentIntentParams{}); !again(err) { // want nestedretry
			break
		}
	}
	return err
}

func once() (*stripe.PaymentIntent, error) { return paymentintent.New(&stripe.PaymentIntentParams{}) }

func ConstantKey(ctx context.Context, sc *stripe.Client, ids []string) {
	for _, id := range ids {
		p := &stripe.RefundCreateParams{Charge: &id}
		p.SetIdempotencyKey("refund")
		_, _ = sc.V1Refunds.Create(ctx, p) // want keyreuse
	}
}
