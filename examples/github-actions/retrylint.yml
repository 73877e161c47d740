# Copy this file to .github/workflows/. Findings fail the job, and show as annotations on the pull request.
# First run this in your module, so that its go.mod pins the version and a new rule cannot fail an unrelated change:
#
#   go get -tool github.com/retrylint/retrylint/cmd/retrylint@latest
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
    env:
      # While retrylint is unpublished, put the git URL of your copy here. Once it is published, delete this env section.
      GIT_CONFIG_KEY_0: url.https://git.example.com/you/retrylint.insteadOf
      GIT_CONFIG_VALUE_0: https://github.com/retrylint/retrylint
      GIT_CONFIG_COUNT: "1"
      GOPRIVATE: github.com/retrylint/retrylint
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: go tool retrylint -format github ./...
