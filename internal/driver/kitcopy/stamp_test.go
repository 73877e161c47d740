package kitcopy

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLineEndsThatAnEditorAddsOrDropsAreNoEdit(t *testing.T) {
	file := string(stamp(format, []byte("package retrykit\n")))
	for _, saved := range []string{file + "\n", file + "\r\n", file[:len(file)-1]} {
		_, intact := readStamp(normalize([]byte(saved)))
		assert.True(t, intact, "%q", saved)
	}
}
