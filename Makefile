# Every module of the repository that is not a fixture.
MODULES := $(dir $(shell find . -name testdata -prune -o -name go.mod -print))

# $(call each,COMMAND) runs a command in every module, and fails if it failed in any.
each = @status=0; for dir in $(MODULES); do echo "$$dir: $(1)"; (cd $$dir && $(1)) || status=1; done; exit $$status

.PHONY: build golangci-lint gopls test test-modules test-race test-e2e lint

# bin/retrylint
build:
	go build -o bin/ ./cmd/retrylint

# bin/golangci-lint and bin/gopls, with retrylint's analyzers in them
golangci-lint gopls:
	go run ./plugin/buildhost $@

test:
	go test ./...

# The same, in the other modules too.
test-modules:
	$(call each,go test ./...)

test-race:
	go test -race ./retrykit/...

# Inside go vet, golangci-lint and gopls, and installed. It builds what it needs.
test-e2e:
	go test -tags e2e -count=1 -timeout 40m ./e2e

lint: golangci-lint
	$(call each,go build -o /dev/null ./...)
	$(call each,go vet -tags e2e ./...)
	$(call each,'$(CURDIR)/bin/golangci-lint' run)
