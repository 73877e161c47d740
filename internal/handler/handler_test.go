package handler_test

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/ir"
)

var handlers = sync.OnceValues(func() (*lint.Result, error) {
	dir, err := filepath.Abs("testdata")
	if err != nil {
		return nil, err
	}
	return lint.Do(lint.Job{Config: load.Config{Dir: dir, Patterns: []string{"."}}, Live: true})
})

// gateOf returns the first gate of a function of testdata/handlers.go, or nil.
func gateOf(t *testing.T, function string) *handler.Gate {
	result, err := handlers()
	require.NoError(t, err)
	require.Empty(t, result.Problems)
	for _, g := range result.Packages[0].Model.Gates {
		if ir.Last(g.Start.Name) == function {
			return g
		}
	}
	return nil
}

var verbs = map[handler.Verb]string{
	handler.Read: "read", handler.Claim: "claim", handler.Write: "write", handler.Delete: "delete", handler.Expire: "expire", handler.Work: "work",
}

func spell(p handler.Passage) string {
	var words []string
	for _, e := range p.Events {
		if words = append(words, verbs[e.Verb]); e.Failed {
			words = append(words, "fails")
		}
	}
	if p.PassedOn != nil {
		words = append(words, "tells")
	}
	return strings.Join(words, " ")
}

// longest returns the events of the passage of a function that has the most.
func longest(t *testing.T, function string) []handler.Event {
	return slices.MaxFunc(gateOf(t, function).Passages, func(a, b handler.Passage) int { return len(a.Events) - len(b.Events) }).Events
}

func TestTheWorkSucceedsOnOnePathAndFailsOnAnother(t *testing.T) {
	for function, want := range map[string][]string{
		"Apart":    {"read work write", "read work fails tells"},
		"Releases": {"claim work", "claim work fails delete tells"},
		"Expires":  {"claim expire work", "claim expire work fails"},
		"Table":    {"read work claim", "read work fails"},
		"Consume":  {"read work write", "read work fails"},
	} {
		var got []string
		for _, p := range gateOf(t, function).Passages {
			got = append(got, spell(p))
		}
		slices.Sort(got)
		assert.ElementsMatch(t, want, slices.Compact(got), function)
	}
}

func TestALookupGuardsOnlyWhatADuplicateSkips(t *testing.T) {
	assert.Equal(t, "charge", gateOf(t, "Apart").Work.Name)
	assert.Nil(t, gateOf(t, "OnlyLooks").Work)
}

func TestAMessagesIDIsAKeyOnlyInAStoreNamedForIt(t *testing.T) {
	assert.NotNil(t, gateOf(t, "Consume"))
	assert.Nil(t, gateOf(t, "Index"))
}

func TestHandlersRunConcurrentlyAndALoopDoesNot(t *testing.T) {
	assert.NotNil(t, gateOf(t, "Apart").Concurrent())
	assert.Nil(t, gateOf(t, "Consume").Concurrent())
}

func TestEventsKnowTheirLocksLifetimesAndContexts(t *testing.T) {
	locked, apart, table := longest(t, "Locked"), longest(t, "Apart"), longest(t, "Table")
	assert.True(t, locked[0].LockedWith(locked[2]))
	assert.False(t, apart[0].LockedWith(apart[2]))
	assert.Equal(t, time.Hour, time.Duration(longest(t, "Expires")[1].TTL))
	assert.Nil(t, table[0].Hangup)
	assert.NotNil(t, table[2].Hangup)
}
