package lsp

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPositions(t *testing.T) {
	const text = "one\r\né😀x\r\nlast"
	x := strings.Index(text, "x")
	for encoding, character := range map[Encoding]int{"": 3, "utf-16": 3, "utf-8": 6, "utf-32": 2} {
		assert.Equal(t, Position{1, character}, encoding.Position(text, x), encoding)
		assert.Equal(t, x, encoding.Offset(text, Position{1, character}), encoding)
		assert.Equal(t, x+1, encoding.Offset(text, Position{1, 99}), "past the end of a line")
		assert.Equal(t, len(text), encoding.Offset(text, Position{9, 0}), "past the last line")
	}
}

func TestURIs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a b", "é@#%.go")
	assert.Equal(t, path, URIOf(path).Path())
	assert.Equal(t, path, URI(strings.ReplaceAll(string(URIOf(path)), "@", "%40")).Path())
	assert.Empty(t, URI("untitled:Untitled-1").Path())
}
