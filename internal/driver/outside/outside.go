// Package outside tells go vet and gopls what the analyzers read beyond the package that they are given.
// A host that left it out of its cache's keys would go on showing old findings.
package outside

import (
	"os"

	"github.com/retrylint/retrylint/internal/rewrite/kitpath"
	"github.com/retrylint/retrylint/internal/settings"
)

// Inputs lists what the findings for the code in dir depend on, but for Go code.
func Inputs(dir string) []string {
	name := settings.Find(dir)
	text, _ := os.ReadFile(name) // reading the settings reports the error
	kit := kitpath.For(dir)
	return append([]string{name, string(text), kit.Path}, kit.Files()...)
}
