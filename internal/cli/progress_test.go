package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestProgressShowsAfterTwoSecondsAndIsWiped(t *testing.T) {
	shownAfter := func(d time.Duration) string {
		var screen strings.Builder
		synctest.Test(t, func(*testing.T) {
			p := newProgress(&screen)
			p.of(1, 3)(7, 40)
			time.Sleep(d)
			p.stop()
		})
		return screen.String()
	}
	const line = "analysing packages: 7 of 40, in module 2 of 3"
	assert.Empty(t, shownAfter(1999*time.Millisecond))
	assert.Equal(t, "\r"+line+"\r"+strings.Repeat(" ", len(line))+"\r", shownAfter(2001*time.Millisecond))
}
