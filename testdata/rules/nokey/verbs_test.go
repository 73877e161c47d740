package nokey

import "testing"

func TestAPostFromATestCausesNoFinding(t *testing.T) {
	if !Exchange("POST", "https://example.com/orders") {
		t.Fatal("no answer")
	}
}
