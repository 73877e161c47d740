package fix

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHunkHeadersCountTheLinesBetweenEdits(t *testing.T) {
	var before string
	for n := 1; n <= 30; n++ {
		before += fmt.Sprintf("line %d\n", n)
	}
	after := strings.NewReplacer("line 2\n", "two\nand a half\n", "line 7\n", "seven\n", "line 20\n", "").Replace(before)
	headers := regexp.MustCompile(`@@.*@@`).FindAllString(diff("a.go", []byte(before), []byte(after)), -1)
	assert.Equal(t, []string{"@@ -1,10 +1,11 @@", "@@ -17,7 +18,6 @@"}, headers)
}
