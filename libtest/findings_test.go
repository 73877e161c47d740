package libtest

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFindings(t *testing.T) {
	module := newModule(t)
	result, err := analyse(module, "./findings/...", nil)
	require.NoError(t, err)
	checkWants(t, module, result)
}
