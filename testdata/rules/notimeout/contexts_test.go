package notimeout

import (
	"context"
	"net/http"
	"testing"
)

func TestWhatATestPassesCausesNoFinding(t *testing.T) {
	if _, err := CallersContext(context.Background(), "https://example.com"); err != nil {
		t.Fatal(err)
	}
	if _, err := http.Get("https://example.com"); err != nil {
		t.Fatal(err)
	}
}
