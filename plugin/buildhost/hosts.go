package main

// retrylint is the path of this module.
const retrylint = "github.com/retrylint/retrylint"

// A host is a program that can run the analyzers, given one more file and perhaps a patch.
type host struct {
	module  string // with its version
	main    string // the directory of its command
	ldflags string
	file    string // the name of the file to add
	source  string
	patch   patch
}

// A patch adds code to a file of the host, above the first line that is its anchor.
type patch struct{ file, anchor, code string }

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

import retrylint "` + retrylint + `/plugin/gopls"

func init() {
	for _, a := range retrylint.Analyzers() {
		AllAnalyzers = append(AllAnalyzers, &Analyzer{analyzer: a})
	}
}

var RetrylintKey = retrylint.CacheKey
`,
		patch: patch{
			file:   "internal/cache/analysis.go",
			anchor: "\t// type checked package\n",
			code: "\tif files := an.ph.mp.GoFiles; len(files) > 0 && an.ph.mp.Module != nil && an.ph.mp.Module.Main {\n" +
				"\t\tfmt.Fprintln(hasher, settings.RetrylintKey(files[0].DirPath()))\n\t}\n",
		},
	},
}
