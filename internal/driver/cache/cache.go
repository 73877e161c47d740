// Package cache keeps the results of earlier runs on disk, by a hash of all that they depend on.
//
// It is the go command's kind of cache: entries are checked as they are read, any number of processes
// may share it, and what has not been used for five days is dropped. It can only ever save time, so
// its failures are no errors: what cannot be read is worked out again, and what cannot be written is lost.
package cache

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	disk "github.com/rogpeppe/go-internal/cache"
)

// Env is the environment variable that names the cache's folder, or is "off".
const Env = "RETRYLINT_CACHE"

// A Key is the hash of all that a value depends on, but for the program that made it.
type Key [sha256.Size]byte

// With returns a key that depends on some more things.
func (k Key) With(parts ...string) Key {
	h := sha256.New()
	h.Write(k[:])
	for _, part := range parts {
		h.Write(fmt.Appendf(nil, "%d %s", len(part), part))
	}
	return Key(h.Sum(nil))
}

// A Cache holds the values that this very program has stored. A nil Cache holds none.
type Cache struct{ disk *disk.Cache }

// Open returns the cache that the environment asks for, or nil if it is off or cannot be had.
func Open() *Cache {
	dir := os.Getenv(Env)
	if dir == "off" {
		return nil
	}
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		dir = filepath.Join(user, "retrylint")
	}
	return OpenDir(dir)
}

// OpenDir returns the cache in a folder, or nil if it cannot be had.
func OpenDir(dir string) *Cache {
	dir, err := filepath.Abs(dir)
	if err != nil || os.MkdirAll(dir, 0o777) != nil {
		return nil
	}
	d, err := disk.Open(dir)
	if err != nil {
		return nil
	}
	go func() { _, _ = Program() }() // to have it ready once the packages are listed
	return &Cache{d}
}

// Program hashes the running binary. A version would not do, since a build from a clone has none.
var Program = sync.OnceValues(func() (Key, error) {
	name, err := os.Executable()
	if err != nil {
		return Key{}, err
	}
	f, err := os.Open(name)
	if err != nil {
		return Key{}, err
	}
	defer func() { _ = f.Close() }()
	h := sha256.New()
	_, err = io.Copy(h, f)
	return Key(h.Sum(nil)), err
})

func (c *Cache) id(key Key) (id disk.ActionID, ok bool) {
	if c == nil {
		return id, false
	}
	self, err := Program()
	return disk.ActionID(key.With(string(self[:]))), err == nil
}

// Get returns the value of a key, if it is there and whole.
func (c *Cache) Get(key Key) (value []byte, ok bool) {
	id, ok := c.id(key)
	if !ok {
		return nil, false
	}
	value, _, err := c.disk.GetBytes(id)
	return value, err == nil
}

// Put stores a value, in place of any that the key has.
func (c *Cache) Put(key Key, value []byte) {
	if id, ok := c.id(key); ok {
		_ = c.disk.PutBytes(id, value)
	}
}

// Fill stores the value that encode returns, and calls that only if the cache lacks the key.
func (c *Cache) Fill(key Key, encode func() ([]byte, error)) {
	if _, stored := c.Get(key); stored || c == nil {
		return
	}
	if value, err := encode(); err == nil {
		c.Put(key, value)
	}
}

// Trim drops the entries that are no longer used. It looks for them once a day.
func (c *Cache) Trim() {
	if c != nil {
		_ = c.disk.Trim()
	}
}
