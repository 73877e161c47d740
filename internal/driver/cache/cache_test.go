package cache_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/driver/cache"
)

func put(c *cache.Cache, word string) {
	c.Put(cache.Key{}.With(word), []byte(word))
}

func has(c *cache.Cache, word string) bool {
	value, ok := c.Get(cache.Key{}.With(word))
	return ok && string(value) == word
}

func TestKeysTellWherePartsEnd(t *testing.T) {
	assert.NotEqual(t, cache.Key{}.With("ab", "c"), cache.Key{}.With("a", "bc"))
}

func TestOff(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv(cache.Env, "off")
	c := cache.Open()
	put(c, "a")
	assert.False(t, has(c, "a"))
	assert.NoDirExists(t, "off")
}

func TestTrimDropsOnlyOldEntries(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(cache.Env, dir)
	c := cache.Open()
	put(c, "old")
	foreign := filepath.Join(dir, "00", "notes.txt")
	require.NoError(t, os.WriteFile(foreign, nil, 0o644))
	files, err := filepath.Glob(filepath.Join(dir, "*", "*"))
	require.NoError(t, err)
	for _, file := range files {
		require.NoError(t, os.Chtimes(file, time.Time{}, time.Now().AddDate(0, 0, -6)))
	}
	put(c, "new")

	c.Trim()
	assert.False(t, has(c, "old"))
	assert.True(t, has(c, "new"))
	assert.FileExists(t, foreign)
}
