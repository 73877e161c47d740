// Package guess is the table of everything that the analysis concludes from names and texts.
//
// Some questions are a matter of meaning, and no run of the code can answer them: whether a POST to
// /search changes anything, or whether a reply that says "pending" has failed. A guess answers one
// such question. It breaks a tie, and never overrules what the code is seen to do.
//
// The command "retrylint why" names the guesses that a verdict rests on. Each guess has a package in
// testdata, named after its id, whose findings must change when the guess is switched off. A guess
// for which no such package can be written is not needed.
package guess

import (
	"cmp"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
)

// A Guess is one conclusion that is drawn from a name or a text.
type Guess struct {
	ID      string // lower-case words, joined by hyphens
	Reason  string // what is concluded from what, as a clause in lower case
	Example string // a line of code to which the guess applies

	words   *regexp.Regexp
	matched sync.Map // the answer for each text so far, since every trial asks about the same few
	off     atomic.Bool
}

var table []*Guess

// define adds a guess to the table. The words are a regular expression,
// or empty if the guess is applied by code that asks [Guess.On].
func define(id, reason, example, words string) *Guess {
	g := &Guess{ID: id, Reason: reason, Example: example}
	if words != "" {
		g.words = regexp.MustCompile(words)
	}
	table = append(table, g)
	return g
}

// All returns the table, in the order of the ids.
func All() []*Guess {
	return slices.SortedFunc(slices.Values(table), func(a, b *Guess) int { return cmp.Compare(a.ID, b.ID) })
}

// Matches reports whether the guess applies to a name or a text.
func (g *Guess) Matches(text string) bool {
	if !g.On() {
		return false
	}
	if matches, ok := g.matched.Load(text); ok {
		return matches.(bool)
	}
	matches := g.words.MatchString(text)
	g.matched.Store(text, matches)
	return matches
}

// On reports whether the guess may be used. Only this package's test switches one off.
func (g *Guess) On() bool { return !g.off.Load() }
