// Retrylint reports unsafe retry code in Go packages, and fixes it.
// It also works as a tool for go vet and go fix. Run "retrylint help" for its usage.
package main

import (
	"os"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], analyzers.All()))
}
