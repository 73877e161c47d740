package main

// retrylint is the path of this module.
const retrylint = "github.com/retrylint/retrylint"

// A host is a program that can run the analyzers, given one more file.
type host struct {
	module  string // with its version
	main    string // the directory of its command
	ldflags string
	file    string // the name of the file to add
	source  string
}

const goplsVersion = "v0.23.0"

var hosts = map[string]host{
	// No version is stamped on this one. golangci-lint would key its cache by it,
	// and so keep the findings of older rules. Without one, it hashes the binary.
	"golangci-lint": {
		module: "github.com/golangci/golangci-lint/v2@v2.15.0",
		main:   "./cmd/golangci-lint",
		file:   "cmd/golangci-lint/retrylint.go",
		source: `package main

import _ "` + retrylint + `/plugin"
`,
	},
	"gopls": {
		module:  "golang.org/x/tools/gopls@" + goplsVersion,
		main:    ".",
		ldflags: "-X main.version=" + goplsVersion,
		file:    "internal/settings/retrylint.go",
		source: `package settings

import "` + retrylint + `/analyzers"

func init() {
	for _, a := range analyzers.All() {
		AllAnalyzers = append(AllAnalyzers, &Analyzer{analyzer: a})
	}
}
`,
	},
}
