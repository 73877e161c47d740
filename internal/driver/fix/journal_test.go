package fix

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/driver/atomicfile"
)

func TestResumeFinishesTheRenamesOfAKilledRun(t *testing.T) {
	dir := t.TempDir()
	var entries []entry
	for _, name := range []string{"renamed.go", "pending.go", "edited.go"} {
		name = filepath.Join(dir, name)
		require.NoError(t, os.WriteFile(name, []byte("old"), 0o644))
		draft, err := atomicfile.Prepare(name, []byte("new"))
		require.NoError(t, err)
		entries = append(entries, entry{draft, sha256.Sum256([]byte("old"))})
	}
	require.NoError(t, writeJournal(journalPath(dir), entries))
	require.NoError(t, entries[0].Draft.Commit())
	require.NoError(t, os.WriteFile(filepath.Join(dir, "edited.go"), []byte("the user's"), 0o644))

	written, err := Resume(dir)
	require.NoError(t, err)
	assert.Equal(t, []string{entries[1].Draft.Target}, written)
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string]string{}
	for _, file := range left {
		text, err := os.ReadFile(filepath.Join(dir, file.Name()))
		require.NoError(t, err)
		files[file.Name()] = string(text)
	}
	assert.Equal(t, map[string]string{"renamed.go": "new", "pending.go": "new", "edited.go": "the user's"}, files)
}
