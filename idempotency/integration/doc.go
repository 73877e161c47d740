// Package integration tests package idempotency and its stores against real
// Redis, PostgreSQL and PgBouncer servers, under gin, echo and chi, and with
// retrykit's clients. It is a module of its own, so that users of the middleware
// take on none of its dependencies.
package integration
