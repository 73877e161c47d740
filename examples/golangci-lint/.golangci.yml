version: "2"

linters:
  enable:
    - retrylint
  settings:
    custom:
      retrylint:
        type: module
        description: Reports unsafe retry code.
        original-url: https://github.com/retrylint/retrylint
        settings: # the keys of .retrylint.yml, which golangci-lint does not read
          enable: [] # run only these rules; empty means all
          disable: [] # do not run these
          exclude: [] # files that get no findings
          keys: [] # further names of idempotency keys
          idempotent: [] # URL paths and functions that are safe to repeat
          fail: note # with warning, notes are dropped
          strict: false # true: a caller's context is no bound
          tests: false # true: report in _test.go files too
          helper: "" # import path of retrykit in fixes; empty means <module>/internal/retrykit

# By default golangci-lint shows one finding a line, three with the same text, and fifty in all.
issues:
  uniq-by-line: false
  max-same-issues: 0
  max-issues-per-linter: 0
