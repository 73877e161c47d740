// Package keyreuse reports different operations that carry one idempotency key.
//
// # Why it matters
//
// The server takes a known key for a repeat. If the key is a constant, or is
// made above a loop over items, only the first operation is done. The rest are
// refused or, worse, answered with the first one's success.
//
// # Wrong
//
//	func chargeAll(ctx context.Context, client *http.Client, url string, orders []string) error {
//		key := rand.Text()
//		for _, order := range orders {
//			req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(order))
//			if err != nil {
//				return err
//			}
//			req.Header.Set("Idempotency-Key", key)
//			resp, err := client.Do(req)
//			if err != nil {
//				return err
//			}
//			resp.Body.Close()
//		}
//		return nil
//	}
//
// # Right
//
//	func chargeAll(ctx context.Context, client *http.Client, url string, orders []string) error {
//		for _, order := range orders {
//			req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(order))
//			if err != nil {
//				return err
//			}
//			req.Header.Set("Idempotency-Key", rand.Text())
//			resp, err := client.Do(req)
//			if err != nil {
//				return err
//			}
//			resp.Body.Close()
//		}
//		return nil
//	}
//
// # What is not reported
//
// A key that is made for each operation or derived from its data, and one key
// across the attempts of one operation.
//
// # When to ignore it
//
// When the requests really are one operation that must happen at most once,
// such as a one-time set-up.
package keyreuse

import _ "embed"

//go:embed doc.go
var doc string
