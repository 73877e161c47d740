//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWriteKeepsTheOwner(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.go")
	require.NoError(t, os.WriteFile(name, []byte("old"), 0o600))
	if err := os.Chown(name, 4321, 8765); err != nil {
		t.Skip("needs the right to give a file away")
	}
	require.NoError(t, Write(name, []byte("new")))
	info, err := os.Stat(name)
	require.NoError(t, err)
	owner := info.Sys().(*syscall.Stat_t)
	assert.Equal(t, []uint32{4321, 8765}, []uint32{owner.Uid, owner.Gid})
}

func TestADraftIsHiddenUntilItIsCommitted(t *testing.T) {
	dir := t.TempDir()
	draft, err := Prepare(filepath.Join(dir, "a.go"), []byte("package"))
	require.NoError(t, err)
	visible := func() []string {
		names, err := filepath.Glob(filepath.Join(dir, "[^.]*"))
		require.NoError(t, err)
		return names
	}
	assert.Empty(t, visible())
	require.NoError(t, draft.Commit())
	assert.Equal(t, []string{filepath.Join(dir, "a.go")}, visible())
}
