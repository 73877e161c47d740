package rule_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/internal/rule"
)

func TestACallWithTwoRoutesIsListedOnce(t *testing.T) {
	charge := &rule.Operation{Name: "POST /charges", Path: "shop", Source: "pay.go:3"}
	refund := &rule.Operation{Name: "POST /refunds", Path: "shop", Source: "pay.go:9"}
	assert.Equal(t, "; it affects POST /charges (pay.go:3), POST /refunds (pay.go:9)",
		rule.Affects([]*rule.Operation{charge, charge, refund}, "shop"))
}
