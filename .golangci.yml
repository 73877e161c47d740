version: "2"

run:
  build-tags: [e2e]
  allow-serial-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck and unused
  enable:
    - forbidigo
    - gochecknoinits
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    errcheck:
      exclude-functions:
        - (io.Closer).Close # of a response body, which has been read
    forbidigo:
      forbid:
        - pattern: ^(panic|os\.Exit|log\.(Fatal|Panic).*)$
          msg: an analyzer must not take its host down
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # golangci-lint admits no linter that has an init, a panic or an exit.
      - linters: [forbidigo, gochecknoinits]
        path-except: ^(analyzers|internal)/
      - linters: [forbidigo]
        path: _test\.go$

formatters:
  enable:
    - gofmt

issues:
  uniq-by-line: false
  max-same-issues: 0
  max-issues-per-linter: 0
