// Package retrykit retries HTTP requests and other operations safely, with the
// standard library alone.
//
// [NewClient] is safe with no options: it makes at most four attempts, waits
// with full jitter, obeys Retry-After or gives up, times out an attempt that
// stalls, keeps retries within a budget, and repeats no write that the server
// could apply twice. [NewTransport] is the same as an [http.RoundTripper], and
// [Do] retries any operation.
//
// The other functions each mend one fault in a retry loop written by hand:
// [Backoff], [Jitter], [Sleep], [RetryAfter] and [Cap] for its wait,
// [Retryable] and [Hopeless] for its statuses, and [Bounded], [Keyed], [NewKey]
// and [Rewound] for its requests.
package retrykit
