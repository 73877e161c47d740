// Package timebudget reports an attempt that may take as long as the whole
// retry.
//
// # Why it matters
//
// When one attempt's timeout is no shorter than the deadline of the whole
// retry, a slow attempt uses up all the time. The retry then never happens in
// the case that it was written for.
//
// # Wrong
//
//	func ping(ctx context.Context, url string) error {
//		client := &http.Client{Timeout: 30 * time.Second}
//		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
//		defer cancel()
//		req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
//		if err != nil {
//			return err
//		}
//		for attempt := 0; ; attempt++ {
//			resp, err := client.Do(req)
//			if err == nil {
//				return resp.Body.Close()
//			}
//			if attempt == 3 {
//				return err
//			}
//			if err := retrykit.Sleep(ctx, retrykit.Backoff(attempt)); err != nil {
//				return err
//			}
//		}
//	}
//
// # Right
//
//	func ping(ctx context.Context, url string) error {
//		client := &http.Client{Timeout: 2 * time.Second}
//		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
//		defer cancel()
//		req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
//		if err != nil {
//			return err
//		}
//		for attempt := 0; ; attempt++ {
//			resp, err := client.Do(req)
//			if err == nil {
//				return resp.Body.Close()
//			}
//			if attempt == 3 {
//				return err
//			}
//			if err := retrykit.Sleep(ctx, retrykit.Backoff(attempt)); err != nil {
//				return err
//			}
//		}
//	}
//
// Leave room in the deadline for several attempts and the waits between them.
//
// # What is not reported
//
// A timeout or a deadline whose length the code does not show.
//
// # When to ignore it
//
// When only quick failures, such as a refused connection, are meant to be
// retried.
package timebudget

import _ "embed"

//go:embed doc.go
var doc string
