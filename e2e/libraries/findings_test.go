package libraries

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/known/library"
)

// unimported are the former paths of modules that the fixtures import by their present ones, and a package of a later Go.
var unimported = []string{
	"github.com/Shopify/sarama", "github.com/streadway/amqp", "github.com/bufbuild/connect-go", "github.com/jinzhu/gorm",
	"github.com/xanzy/go-gitlab", "github.com/hashicorp/terraform", "uuid",
}

func TestFindings(t *testing.T) {
	module := newModule(t)
	result, err := analyse(module, "./findings/...", nil)
	require.NoError(t, err)
	checkWants(t, module, result)

	var imported []string
	for _, pkg := range result.Packages {
		for path := range pkg.Imports {
			imported = append(imported, path)
		}
	}
	for _, row := range library.All() {
		for _, root := range row.Paths {
			if slices.Contains(unimported, root) {
				continue
			}
			below := func(path string) bool { return strings.HasPrefix(path+"/", root+"/") }
			assert.True(t, slices.ContainsFunc(imported, below), "no fixture imports %s", root)
		}
	}
}
