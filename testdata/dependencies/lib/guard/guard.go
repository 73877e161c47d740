package guard

import "os"

type Entry struct{ count int }

type Option func(*Entry)

func Enter(name string) *Entry { return new(Entry) }

func (e *Entry) Exit(options ...Option) { e.count++ }

func (e *Entry) PanicHandler(name string) { e.count++ }

func Fatalf(format string, args ...any) { os.Exit(1) }
