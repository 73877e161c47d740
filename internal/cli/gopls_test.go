package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhenGoplsServesAnEditor(t *testing.T) {
	for _, args := range []string{"", "serve", "-mode=stdio", "-remote auto", "-rpc.trace -logfile version serve -debug :0", "-v serve"} {
		assert.True(t, servesEditor(strings.Fields(args)), args)
	}
	for _, args := range []string{"version -json", "-v version", "-remote=auto check a.go", "serve -listen=:1", "--port 1", "-h", "help serve"} {
		assert.False(t, servesEditor(strings.Fields(args)), args)
	}
}
