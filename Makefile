# The modules below this one, without the fixtures.
NESTED := $(patsubst ./%/go.mod,%,$(filter-out ./go.mod,$(shell find . -name testdata -prune -o -name go.mod -print)))

# $(call each,DIRS,COMMAND) runs a command in each directory, and fails if it failed in any.
each = @status=0; for dir in $(1); do echo "$$dir: $(2)"; (cd $$dir && $(2)) || status=1; done; exit $$status

.PHONY: build golangci-lint gopls test test-random test-modules test-race test-idempotency test-e2e vet lint

# bin/retrylint
build:
	go build -o bin/ ./cmd/retrylint

# bin/golangci-lint and bin/gopls, with retrylint's analyzers in them
golangci-lint gopls:
	go run ./plugin/buildhost $@

test:
	go test ./...

# The seeded tests at greater length than go test gives them. For other draws: make test-random SEED=7
SEED ?= 2
test-random:
	go test ./analyzers -run 'Changes|Generated' -seed $(SEED) -programs 100
	go test ./internal/driver/lint -run CachedResults -seed $(SEED) -edits 40

# Against the real libraries, and whatever else has a module of its own.
test-modules:
	$(call each,$(filter-out idempotency%,$(NESTED)),go test ./...)

test-race:
	go test -race ./retrykit/...

# The middleware. Its tests start and stop their own Redis, PostgreSQL and PgBouncer, and
# skip where those are not installed, unless CI is set. The race detector adds allocations.
test-idempotency:
	go test -C idempotency -race ./...
	go test -C idempotency/integration -race -count=1 .
	go test -C idempotency/integration -count=1 ./cost

# Inside go vet, golangci-lint and gopls, and installed. It builds what it needs.
test-e2e:
	go test -tags e2e -count=1 -timeout 40m ./e2e

vet:
	go mod tidy -diff
	$(call each,. $(NESTED),go build -o /dev/null ./...)
	$(call each,. $(NESTED),go vet -tags e2e ./...)

lint: golangci-lint
	$(call each,. $(NESTED),'$(CURDIR)/bin/golangci-lint' run)
