package fixtest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// till has one fault for each kind of decision, and one whose fix needs none.
const till = `
-- go.mod --
module till

go 1.25
-- till.go --
package till

import (
	"net/http"
	"time"
)

var client = &http.Client{}

func Charge() error {
	for {
		resp, err := client.Post("https://pay.example.com/v1/charges", "", nil)
		if err == nil {
			return resp.Body.Close()
		}
		time.Sleep(time.Second)
	}
}
`

// offered returns the titles of the fixes that a host would apply, by rule.
func offered(t *testing.T, set settings.Settings) map[string]string {
	result, err := analyse(clitest.NewProject(t, "go", till), set, nil)
	require.NoError(t, err)
	titles := map[string]string{}
	for _, f := range result.Findings {
		if f.Fixable() {
			titles[f.Rule] = f.Fix.Message
		} else {
			assert.True(t, f.HasUnsafeFix, f.Rule)
		}
	}
	return titles
}

func TestOnlyAFixThatNeedsNoDecisionIsSafe(t *testing.T) {
	titles := offered(t, settings.Settings{KeyedEndpoints: []string{"other.example.com", "/v1/refunds"}})
	assert.Len(t, titles, 1)
	assert.Contains(t, titles, "fixeddelay")
}

func TestAnUnsafeFixNamesItsCondition(t *testing.T) {
	titles := offered(t, settings.Settings{UnsafeFixes: true})
	assert.Contains(t, titles["nokey"], ", if the server honours the key")
	assert.Contains(t, titles["notimeout"], ", if no call needs more than 30s")
	assert.Contains(t, titles["unboundedloop"], ", if it is right to give up after 300 attempts")
}

func TestASettingMakesTheDecision(t *testing.T) {
	for _, endpoint := range []string{"pay.example.com", "/v1/charges", "till.Charge"} {
		titles := offered(t, settings.Settings{Timeout: time.Minute, Attempts: 5, KeyedEndpoints: []string{endpoint}})
		assert.Len(t, titles, 4, endpoint)
		for _, title := range titles {
			assert.NotContains(t, title, ", if ")
		}
	}
}
