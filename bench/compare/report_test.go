package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/bench/internal/lint"
)

func TestReport(t *testing.T) {
	was := lint.Parse("/src", []byte(`{"p": {
		"nokey": [{"posn": "/src/a.go:3:1", "message": "old words"}, {"posn": "/src/a.go:3:9", "message": "second on its line"}],
		"fixeddelay": [{"posn": "/src/a.go:7:1", "message": "stays"}]}}`),
		"a.go:1:1: analysed F only in part: too many steps\nretrylint: analysed 1 function only in part\n")
	is := lint.Parse("/src", []byte(`{"p": {
		"nokey": [{"posn": "/src/a.go:3:1", "message": "new words"}],
		"fixeddelay": [{"posn": "/src/a.go:7:1", "message": "stays"}, {"posn": "/src/b.go:2:1", "message": "is new"}]},
		"q": {"nokey": {"error": "internal error\nstack"}}}`), "")
	was.CPU, is.CPU = 4, 1

	var out strings.Builder
	r := &report{out: &out}
	r.add("app", was, is)
	r.printTable()
	assert.Equal(t, `lost     nokey         app/a.go:3: second on its line
gained   fixeddelay    app/b.go:2: is new
error    app: q: internal error

| checkout | findings | gained | lost | judged in part | CPU, s | new / old |
| --- | --: | --: | --: | --: | --: | --: |
| app | 3 → 3 | 1 | 1 | 1 → 0 | 4.0 → 1.0 | 0.25 |
| all | 3 → 3 | 1 | 1 | 1 → 0 | 4.0 → 1.0 | 0.25 |
`, out.String())
}

func TestCrashIsAnError(t *testing.T) {
	assert.Equal(t, []string{"panic: boom"}, lint.Parse("/src", nil, "panic: boom\n\ngoroutine 1").Errors)
}
