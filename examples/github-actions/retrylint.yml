# Copy this file to .github/workflows/. Findings fail the job, and show as annotations on the pull request.
name: retrylint

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  retrylint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      # Pin a tag or a commit in place of "latest", so that a new rule cannot fail an unrelated change.
      - run: go install github.com/retrylint/retrylint/cmd/retrylint@latest
      - run: retrylint -format github ./...
