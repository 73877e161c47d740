//go:build unix

package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

func keepOwner(temp *os.File, old fs.FileInfo) error {
	owner := old.Sys().(*syscall.Stat_t)
	if err := temp.Chown(int(owner.Uid), int(owner.Gid)); err != nil {
		return fmt.Errorf("cannot keep the owner of %s: %w", old.Name(), err)
	}
	return nil
}
